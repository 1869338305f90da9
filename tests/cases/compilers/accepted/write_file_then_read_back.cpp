#include <iostream>
#include <fstream>
using namespace std;
ofstream out("moves.txt");
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    out << a << " to " << c << endl;
    go(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    go(n, 'A', 'B', 'C');
    out.close();
    ifstream in("moves.txt");
    string line;
    while (getline(in, line)) cout << line << endl;
    in.close();
    remove("moves.txt");
}
