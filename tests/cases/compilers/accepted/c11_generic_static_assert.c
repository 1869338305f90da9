#include <stdio.h>
#include <stdbool.h>
#include <stdnoreturn.h>
#include <stdlib.h>
#include <assert.h>
#include <tgmath.h>
#define show(x) printf(_Generic((x), int: "%d\n", double: "%.0f\n"), x)
static_assert(sizeof(char) == 1, "char");
struct game { union { int n; int disks; }; bool done; };
noreturn void quit(void) { exit(EXIT_SUCCESS); }
int main(void) {
    struct game g = {.done = false};
    scanf("%d", &g.n);
    show(g.disks);
    show(exp2(g.n) - 1);
    quit();
}
