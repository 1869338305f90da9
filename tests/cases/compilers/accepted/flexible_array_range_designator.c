#include <stdio.h>
#include <stdlib.h>
struct stack { int top; int a[]; };
int where[16] = {[0 ... 15] = 'A'};
const char *word[] = {[0] = "even", [1] = "odd"};
int main(void) {
    int n; scanf("%d", &n);
    struct stack *restrict s = calloc(1, sizeof *s + n * sizeof(int));
    while (s->top < n) { s->a[s->top] = n - s->top; s->top++; }
    while (s->top--) printf("disk %d (%s) on %c\n", s->a[s->top], word[s->a[s->top] & 1], where[s->top]);
    free(s);
    return 0;
}
