#include "globals.h"
void hanoi(int n, int a, int b, int c) {
    if (!n) return;
    hanoi(n - 1, a, c, b); steps++; printf("%d %d\n", a, c); hanoi(n - 1, b, a, c);
}
