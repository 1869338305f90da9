#include "stack.hpp"
int total(Stack<int> &s) { int t = 0; while (s.n) t += 1 << (s.pop() - 1); return t; }
