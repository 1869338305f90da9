#include <stdio.h>
int main()
{
    int n, m;
    srand(time(NULL));
    system("cls");
    scanf("%d", &n);
    for (m = 1; m < 1 << n; m++) {
        printf("%d>%d\n", (m & m - 1) % 3, ((m | m - 1) + 1) % 3);
        usleep(100);
    }
    return 0;
}
