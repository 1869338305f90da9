#include <stdio.h>
int main(void)
{
    int n, count = 0;
    void hanoi(int k, char a, char b, char c)
    {
        if (!k) return;
        hanoi(k - 1, a, c, b);
        printf("%d: %c %c\n", ++count, a, c);
        hanoi(k - 1, b, a, c);
    }
    scanf("%d", &n);
    hanoi(n, 'A', 'B', 'C');
    return 0;
}
