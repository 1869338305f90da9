#include <iostream>
#include "Peg.h"
int main() {
    int n; std::cin >> n;
    Peg<long long> p(n);
    std::cout << p.moves() << " moves\n";
}
