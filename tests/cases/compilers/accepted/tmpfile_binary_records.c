#include <stdio.h>
#pragma pack(push, 1)
struct rec { char from; int disk; char to; };
#pragma pack(pop)
FILE *f;
void go(int n, char a, char b, char c) {
    struct rec r = {a, n, c};
    if (!n) return;
    go(n - 1, a, c, b); fwrite(&r, sizeof r, 1, f); go(n - 1, b, a, c);
}
int main(void) {
    int n; struct rec r;
    scanf("%d", &n);
    f = tmpfile();
    go(n, 'A', 'B', 'C');
    rewind(f);
    while (fread(&r, sizeof r, 1, f)) printf("%d %c %c\n", r.disk, r.from, r.to);
    return fclose(f);
}
