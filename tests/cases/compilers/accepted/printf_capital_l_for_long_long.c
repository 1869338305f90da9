#include <stdio.h>
long long moves(int n)
{
    return n ? 2 * moves(n - 1) + 1 : 0;
}
int main(void)
{
    long long n;
    scanf("%lld", &n);
    printf("%Ld moves\n", moves(n));
    return 0;
}
