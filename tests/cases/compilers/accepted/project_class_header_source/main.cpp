#include <iostream>
#include "Hanoi.h"
int main() {
    int n; std::cin >> n;
    Hanoi h; h.solve(n);
    std::cout << Hanoi::moves << " moves\n";
}
