#include <iostream>
#include <thread>
#include <chrono>
using namespace std;
using namespace std::chrono_literals;
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    cout << a << " -> " << c << flush << "\n";
    this_thread::sleep_for(5ms);
    go(n - 1, b, a, c);
}
int main() { int n; cin >> n; go(n, 'A', 'B', 'C'); }
