#include <stdio.h>
#include <stdarg.h>
#define LOG(fmt, args...) say(fmt "\n", ##args)
void say(const char *f, ...) { va_list ap; va_start(ap, f); vprintf(f, ap); va_end(ap); }
int show(int a, int b) { LOG("%c -> %c", a, b); return 0; }
void go(int n, int a, int b, int c, int (*cb)()) {
    if (!n) return;
    go(n - 1, a, c, b, cb); (*cb)(a, c); go(n - 1, b, a, c, cb);
}
int main() {
    int n; scanf("%d", &n);
    LOG("start");
    go(n, 'A', 'B', 'C', show);
}
