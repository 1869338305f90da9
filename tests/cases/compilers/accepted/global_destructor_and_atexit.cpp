#include <iostream>
#include <cstdlib>
using namespace std;
struct Counter {
    int n;
    Counter() : n(0) { cout << "== Hanoi ==\n"; }
    ~Counter() { cout << "Total: " << n << "\n"; }
} counter;
void bye() { cout << "Goodbye\n"; }
void go(int n) { if (n) { go(n - 1); counter.n++; go(n - 1); } }
int main() {
    atexit(bye);
    int n; cin >> n;
    go(n);
    exit(0);
}
