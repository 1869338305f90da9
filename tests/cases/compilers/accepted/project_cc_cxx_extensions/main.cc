#include <iostream>
#include "tower.hh"
int main() {
    int n; std::cin >> n;
    std::cout << kTitle << ": " << Moves(n) << "\n";
}
