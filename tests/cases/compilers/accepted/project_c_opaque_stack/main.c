#include <stdio.h>
#include "stack.h"
int main(void) {
    int n, total = 0; Stack s = NULL;
    scanf("%d", &n);
    while (n) s = push(s, n--);
    while (s) total += 1 << (pop(&s) - 1);
    printf("%d moves\n", total);
}
