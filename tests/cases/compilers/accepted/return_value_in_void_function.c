#include <stdio.h>
void hanoi(int n, char a, char b, char c) {
    if (n == 0) return 0;
    hanoi(n - 1, a, c, b);
    printf("%c to %c\n", a, c);
    hanoi(n - 1, b, a, c);
}
int banner() { printf("Towers\n"); }
int main() {
    int n;
    banner();
    scanf("%d", &n);
    hanoi(n, 'A', 'B', 'C');
}
