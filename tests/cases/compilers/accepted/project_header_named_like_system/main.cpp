#include <iostream>
#include "math.h"
#include "time.h"
int main() {
    int n; std::cin >> n;
    std::cout << power(2, n) - 1 << " moves, " << seconds(n) << " s\n";
}
