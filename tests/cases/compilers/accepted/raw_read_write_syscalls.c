#include <unistd.h>
#include <sys/types.h>
#include <sys/stat.h>
#include <fcntl.h>
void go(int n, char a, char b, char c) {
    if (!n) return;
    char s[] = {a, '>', c, '\n'};
    go(n - 1, a, c, b); write(1, s, 4); go(n - 1, b, a, c);
}
int main(void) {
    char c;
    read(STDIN_FILENO, &c, 1);
    go(c - '0', 'A', 'B', 'C');
    _exit(0);
}
