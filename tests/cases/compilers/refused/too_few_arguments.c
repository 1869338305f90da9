#include <stdio.h>
struct peg { int top; int disk[20]; };
int moves(int n)
{
    return n == 0 ? 0 : 2 * moves(n - 1) + 1;
}
int main(void)
{
    struct peg a;
    struct peg *p = &a;
    scanf("%d", &a.top);
    printf("%d moves\n", moves());
    return 0;
}
