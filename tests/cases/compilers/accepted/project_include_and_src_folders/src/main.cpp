#include <iostream>
#include "../include/solver.h"
int main() {
    int n; std::cin >> n;
    std::cout << hanoi::moves(n) << " moves\n";
}
