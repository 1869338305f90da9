#include <stdio.h>
struct peg {
    char name;
    int height
};
char names[3] = "ABC";
int start[2] = {0, 0, 0};
int main() {
    struct peg p = {names[2], start[0]};
    scanf("%d", &p.height);
    printf("%d moves to %c\n", (1 << p.height) - 1, p.name);
    return 0;
}
