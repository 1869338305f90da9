#include <iostream>
#define RED "\e[31m"
#define RESET "\033[0m"
int main() {
    std::cout << R"(
 |_| /\ |\ | /\ |
 | |/--\| \| \/ | "tower"
)";
    int n; std::cin >> n;
    for (int i = 1; i <= n; i++) {
        for (int j = 0; j < i; j++) std::cout << RED "\u2588█" RESET;
        std::cout << u8"│\n";
    }
    std::cout << (1 << n) - 1 << " moves 🎉\n";
}
