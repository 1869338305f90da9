#include <iostream>
#include <stack>
#include <stdexcept>
using namespace std;
stack<int> p[3];
void mv(int a, int b) {
    if (p[a].empty()) throw underflow_error("empty peg");
    if (!p[b].empty() && p[b].top() < p[a].top()) throw "too big";
    p[b].push(p[a].top()); p[a].pop();
    cout << a << " -> " << b << endl;
}
int main() {
    int n; cin >> n;
    for (int i = n; i; i--) p[0].push(i);
    int x[] = {0, 0, 1}, y[] = {1, 2, 2};
    for (int i = 0; i < (1 << n) - 1; i++) {
        try { mv(x[i % 3], y[i % 3]); }
        catch (const exception &e) { mv(y[i % 3], x[i % 3]); }
        catch (const char *s) { mv(y[i % 3], x[i % 3]); }
    }
}
