#include <stdio.h>
void hanoi(int n, char *a, char *b, char *c)
{
    if (n == 0) return;
    hanoi(n - 1, a, c, b);
    printf("%s --> %s\n", a, c);
    hanoi(n - 1, b, a, c);
}
int main(void)
{
    int n;
    register int i;
    scanf("%d", &n);
    for (i = 0; i < 20; i++) putchar('-');
    puts("");
    hanoi(n, "Source", "Spare", "Target");
}
