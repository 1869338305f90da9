#include <stdio.h>
int main(void) {
    int n;
    scanf("%d", &n);
    switch (n % 2) {
    case 0:
        char first = 'B';
        printf("First move: A to %c\n", first);
        break;
    default:
        printf("First move: A to C\n");
    }
    if (n > 30) goto end;
    printf("%d moves\n", (1 << n) - 1);
end:
}
