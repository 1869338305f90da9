#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    struct { int top; int disk[n]; } peg;
    peg.top = 0;
    for (int i = n; i > 0; i--) peg.disk[peg.top++] = i;
    while (peg.top > 0) {
        int d = peg.disk[--peg.top];
        printf("disk %d: %d moves\n", d, 1 << (n - d));
    }
    return 0;
}
