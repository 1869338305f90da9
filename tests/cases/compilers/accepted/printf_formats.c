#include <stdio.h>
#include <stdint.h>
int main(void) {
    unsigned char n;
    int width;
    scanf(" %hhu%*[^\n]", &n);
    size_t m = ((size_t)1 << n) - 1;
    printf("Hanoi table%n\n", &width);
    printf("%.*s\n", width, "====================");
    printf("%zu %#zx %05ju %+d %g %lf 100%%\n", m, m, (uintmax_t)m, n, m / 60.0, (double)m);
    printf("%2$d moves for %1$d disks\n", n, (int)m);
    printf("%'d\n", (int)m * 1000);
    return 0;
}
