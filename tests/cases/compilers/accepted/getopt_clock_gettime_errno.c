#include <stdio.h>
#include <errno.h>
#include <getopt.h>
#include <time.h>
#include <limits.h>
#include <sys/param.h>
int main(int argc, char *argv[]) {
    int n, quiet = 0, c;
    struct timespec t;
    while ((c = getopt(argc, argv, "q")) != -1) quiet = c == 'q';
    clock_gettime(CLOCK_MONOTONIC, &t);
    if (scanf("%d", &n) != 1) { perror(argv[0]); return EINVAL; }
    if (!quiet) printf("%d moves\n", (1 << MIN(n, 30)) - 1);
    fprintf(stderr, "started at %ld\n", t.tv_sec);
    return 0;
}
