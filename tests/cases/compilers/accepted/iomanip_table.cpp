#include <iostream>
#include <iomanip>
#include <cmath>
using namespace std;
int main() {
    int n; cin >> n;
    cout.setf(ios::showpoint);
    for (int i = 1; i <= n; i++) {
        cout << left << setw(6) << setfill('.') << i << right << setw(10) << fixed << setprecision(1) << pow(2, i) - 1;
        cout << ' ' << hex << showbase << uppercase << (1 << i) - 1 << dec << ' ' << boolalpha << (i % 2 == 0);
        cout << ' ' << scientific << setprecision(3) << (pow(2, i) - 1) / 86400 << resetiosflags(ios::floatfield) << endl;
    }
}
