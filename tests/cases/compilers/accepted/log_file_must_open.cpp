#include <iostream>
#include <fstream>
#include <ctime>
using namespace std;
int main() {
    fstream log("hanoi.log", ios::out | ios::app);
    if (!log) { cout << "Cannot open log"; return 1; }
    time_t now = time(0);
    log << "Started " << ctime(&now);
    int n; cin >> n;
    log << n << endl;
    cout << "Moves: " << (1 << n) - 1 << endl;
}
