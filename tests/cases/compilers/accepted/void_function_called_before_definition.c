#include <stdio.h>
int main()
{
    int n;
    scanf("%d", &n);
    tower(n, 1, 2, 3);
    return 0;
}
void tower(int n, int a, int b, int c)
{
    if (n == 0) return;
    tower(n - 1, a, c, b);
    printf("%d to %d\n", a, c);
    tower(n - 1, b, a, c);
}
