#include <stdio.h>
#include <string.h>
void draw(int n, int t[3][n]) {
    for (int r = 0; r < n; r++, puts(""))
        for (int p = 0; p < 3; p++) printf("%*s%-*.*s", 1, "|", n + 1, t[p][r], "##########");
}
int main(void) {
    int n; scanf("%i", &n);
    int t[3][n];
    memset(t, 0, sizeof t);
    for (int i = 0; i < n; i++) t[0][i] = i + 1;
    draw(n, t);
}
