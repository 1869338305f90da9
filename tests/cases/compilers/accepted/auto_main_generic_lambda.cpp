#include <iostream>
auto main() -> int {
    int n{};
    std::cin >> n;
    auto go = [&](auto&& self, int k, auto a, auto b, auto c) -> void {
        if (not k) return;
        self(self, k - 1, a, c, b);
        std::cout << a << " to " << c << '\n';
        self(self, k - 1, b, a, c);
    };
    if (n > 0 and n < 20) go(go, n, "left", "middle", "right");
}
