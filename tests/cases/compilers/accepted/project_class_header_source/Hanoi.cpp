#include "Hanoi.h"
#include <iostream>
int Hanoi::moves;
void Hanoi::solve(int n, char a, char b, char c) {
    if (!n) return;
    solve(n - 1, a, c, b); moves++; std::cout << a << c << '\n'; solve(n - 1, b, a, c);
}
