#include <stdio.h>
#include <stdlib.h>
typedef struct { int disk; struct Node *next; } Node;
int cmp(int *a, int *b) { return *b - *a; }
int main() {
    int n, a[20], i;
    Node *top = NULL, *p;
    scanf("%d", &n);
    for (i = 0; i < n; i++) a[i] = i + 1;
    qsort(a, n, sizeof(int), cmp);
    for (i = 0; i < n; i++) { p = malloc(sizeof(Node)); p->disk = a[i]; p->next = top; top = p; }
    for (p = top; p; p = p->next) printf("disk %d moves %d times\n", p->disk, 1 << n - p->disk);
    return 0;
}
