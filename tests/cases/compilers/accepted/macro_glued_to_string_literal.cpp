#include <cstdio>
#include <cinttypes>
#define NL "\n"
int main() {
    int32_t n;
    scanf("%"SCNd32, &n);
    uint64_t m = 0;
    for (int i = 1; i <= n; i++) {
        m = m * 2 + 1;
        printf("%d disks: %"PRIu64" moves"NL, i, m);
    }
}
