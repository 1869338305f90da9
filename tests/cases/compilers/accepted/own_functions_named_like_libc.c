#include <stdio.h>
int tower[3][20], index[3], y1;
void link(int p, int d) { tower[p][index[p]++] = d; }
int unlink(int p) { return tower[p][--index[p]]; }
void write(int a, int b) { printf("%d to %d\n", a, b); }
int pow(int b, int e) { return e ? b * pow(b, e - 1) : 1; }
int read(void) { int n; scanf("%d", &n); return n; }
void go(int n, int a, int b, int c) {
    if (!n) return;
    go(n - 1, a, c, b); link(c, unlink(a)); write(a, c); go(n - 1, b, a, c);
}
int main(void) {
    int n = read();
    for (y1 = n; y1; y1--) link(0, y1);
    go(n, 0, 1, 2);
    printf("%d\n", pow(2, n) - 1);
}
