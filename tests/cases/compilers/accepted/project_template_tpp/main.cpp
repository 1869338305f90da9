#include <iostream>
#include "stack.hpp"
int total(Stack<int> &s);
int main() {
    int n; std::cin >> n;
    Stack<int> s;
    while (n) s.push(n--);
    std::cout << total(s) << std::endl;
}
