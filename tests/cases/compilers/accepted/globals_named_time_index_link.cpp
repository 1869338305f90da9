#include <cstdio>
int time, index, link[100], read;
void go(int n, int a, int b, int c) {
    if (!n) return;
    go(n - 1, a, c, b);
    time++;
    link[index++] = a * 10 + c;
    go(n - 1, b, a, c);
}
int main() {
    scanf("%d", &read);
    go(read, 1, 2, 3);
    for (int i = 0; i < index; i++) printf("%d\n", link[i]);
    printf("%d seconds\n", time);
}
