#include <stdio.h>
struct frame { int n, a, b; void *next; } s[40];
int main(void) {
    int n, t = 0;
    scanf("%d", &n);
    s[0] = (struct frame){n, 1, 3, &&done};
call:
    if (s[t].n == 0) goto *s[t--].next;
    s[t + 1] = (struct frame){s[t].n - 1, s[t].a, 6 - s[t].a - s[t].b, &&middle}; t++;
    goto call;
middle:
    printf("%d %d\n", s[t].a, s[t].b);
    s[t].n--; s[t].a = 6 - s[t].a - s[t].b;
    goto call;
done:
    return 0;
}
