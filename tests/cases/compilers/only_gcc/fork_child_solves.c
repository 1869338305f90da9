#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <sys/wait.h>
int main(void) {
    int n, status;
    scanf("%d", &n);
    pid_t pid = fork();
    if (pid == 0) { printf("child: %d moves\n", (1 << n) - 1); exit(0); }
    waitpid(pid, &status, 0);
    puts("parent: done");
    return 0;
}
