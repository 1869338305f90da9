#include <stdio.h>
#include <setjmp.h>
jmp_buf env;
int steps;
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    if (++steps > 10) longjmp(env, 1);
    printf("%c %c\n", a, c);
    go(n - 1, b, a, c);
}
int main(void) {
    int n; scanf("%d", &n);
    if (setjmp(env) == 0) go(n, 'A', 'B', 'C');
    else puts("... and so on");
    return 0;
}
