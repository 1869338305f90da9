#include <stdio.h>
#include <stdlib.h>
static int total;
__attribute__((constructor)) static void hello(void) { setbuf(stdout, NULL); puts("Hanoi"); }
__attribute__((destructor)) static void bye(void) { printf("%d moves\n", total); }
static inline int twice(int x) { return x << 1; }
int main(void) {
    int n; scanf("%d", &n);
    int *t = alloca((n + 1) * sizeof(int));
    t[0] = 0;
    for (int i = 1; i <= n; i++) t[i] = twice(t[i - 1]) + 1;
    total = t[n];
}
