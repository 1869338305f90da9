#include <stdio.h>
FILE *fp;
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    printf("%c -> %c\n", a, c);
    fprintf(fp, "%c -> %c\n", a, c);
    go(n - 1, b, a, c);
}
int main() {
    int n;
    fp = fopen("result.txt", "wt");
    while (~scanf("%d", &n)) go(n, 'A', 'B', 'C');
    fclose(fp);
}
