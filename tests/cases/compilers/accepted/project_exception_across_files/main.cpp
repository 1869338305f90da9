#include <iostream>
#include "game.h"
int main() {
    int n; std::cin >> n;
    try { play(n); }
    catch (const Finished &f) { std::cout << "Solved in " << f.moves << '\n'; }
}
