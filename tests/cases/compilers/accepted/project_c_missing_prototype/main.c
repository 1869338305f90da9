#include "globals.h"
int steps;
int main() {
    int n;
    scanf("%d", &n);
    hanoi(n, 1, 2, 3);
    printf("%d steps\n", steps);
    return 0;
}
