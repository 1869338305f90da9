#include <iostream>
using namespace std;
class vector { public: int a[30]; };
class stack {
    vector v; int t;
public:
    stack() { t = 0; }
    void push(int x) { v.a[t++] = x; }
    int pop() { return v.a[--t]; }
};
stack s[3];
void go(int n, int a, int b, int c) {
    if (!n) return;
    go(n - 1, a, c, b);
    int d = s[a].pop(); s[c].push(d);
    cout << d << ":" << a << ">" << c << endl;
    go(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    for (int i = n; i; i--) s[0].push(i);
    go(n, 0, 1, 2);
}
