#include <stdio.h>
static total;
hanoi(n, a, b, c)
int n;
char a, b, c;
{
    if (n == 0) return;
    hanoi(n - 1, a, c, b);
    printf("%c -> %c\n", a, c);
    total++;
    hanoi(n - 1, b, a, c);
}
main()
{
    int n;
    scanf("%d", &n);
    hanoi(n, 'A', 'B', 'C');
    printf("%d\n", total);
    return 0;
}
