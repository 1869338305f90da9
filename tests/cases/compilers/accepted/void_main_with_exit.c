#include <stdio.h>
#include <stdlib.h>
void main()
{
    void hanoi(int, char, char, char);
    int n;
    scanf("%d", &n);
    hanoi(n, 'A', 'B', 'C');
    exit(0);
}
void hanoi(int n, char one, char two, char three)
{
    if (n > 1) hanoi(n - 1, one, three, two);
    printf("%c-->%c\n", one, three);
    if (n > 1) hanoi(n - 1, two, one, three);
}
