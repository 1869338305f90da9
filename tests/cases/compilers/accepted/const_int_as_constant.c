#include <stdio.h>
const int PEGS = 3;
const int LAST = PEGS - 1;
int main(void) {
    const int MAX = 16;
    int n, moves[MAX];
    scanf("%d", &n);
    moves[0] = 0;
    for (int i = 1; i <= n; i++) moves[i] = 2 * moves[i - 1] + 1;
    printf("%d moves to peg %d\n", moves[n], LAST);
    return 0;
}
