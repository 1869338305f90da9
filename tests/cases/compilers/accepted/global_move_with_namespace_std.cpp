#include <iostream>
#include <string>
using namespace std;
int count = 0;
void move(string a, string b) { cout << ++::count << ": " << a << " -> " << b << endl; }
void move(int n, string a, string b, string c) {
    if (n == 1) { move(a, c); return; }
    move(n - 1, a, c, b);
    move(a, c);
    move(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    move(n, "A", "B", "C");
}
