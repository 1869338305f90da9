#include <cstdio>
#define MAX(a,b) ({ typeof(a) _a=(a), _b=(b); _a>_b?_a:_b; })
int main() {
    int n; scanf("%d", &n);
    n = MAX(n, 0) ?: 1;
    switch (n) {
        case 1 ... 3: puts("easy"); break;
        case 4 ... 9: puts("medium"); break;
        default: puts("hard");
    }
    int $moves = (0b1 << n) - 1;
    printf("%d moves\n", $moves);
}
