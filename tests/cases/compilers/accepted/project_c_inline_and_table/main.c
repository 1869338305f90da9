#include <stdio.h>
#include "util.h"
const char *names[] = {
#include "pegs.inc"
};
int main(void) {
    int n; scanf("%d", &n);
    printf("%d moves from %s to %s\n", moves(n), names[0], names[2]);
}
