#include <stdio.h>
int peg[3][10];
int main() {
    int n, i;
    char label[3];
    scanf("%d", &n);
    for (i = 0; i < n; i++) { peg[0][i] = n - i; peg[1][i] = NULL; }
    label[0] = 'A';
    label[1] = NULL;
    for (i = 0; peg[0][i] != NULL; i++) printf("%s %d\n", label, peg[0][i]);
    printf("%d moves\n", (1 << n) - 1);
    return 0;
}
