#include <iostream>
#include <thread>
#include <mutex>
#include <atomic>
std::mutex m;
std::atomic<int> moves{0};
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    { std::lock_guard<std::mutex> g(m); std::cout << ++moves << ' ' << a << c << '\n'; }
    go(n - 1, b, a, c);
}
int main() {
    int n; std::cin >> n;
    std::thread t(go, n, 'A', 'B', 'C');
    t.join();
}
