#include <stdio.h>
#include <stdlib.h>
int main(void)
{
    char line[80];
    int n;
    printf("Disks: ");
    gets(line);
    n = atoi(line);
    fflush(stdin);
    printf("%d moves\n", (1 << n) - 1);
    getchar();
    return 0;
}
