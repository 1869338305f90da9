#include <stdio.h>
#include <stdlib.h>
typedef enum { false, true } bool;
struct node { int class; struct node *next; } *peg[3];
void push(int this, int d) { struct node *new = malloc(sizeof *new); new->class = d; new->next = peg[this]; peg[this] = new; }
int delete(int this) { struct node *t = peg[this]; int d = t->class; peg[this] = t->next; free(t); return d; }
bool try(int n, int a, int using, int c) {
    if (!n) return false;
    try(n - 1, a, c, using);
    push(c, delete(a));
    printf("%d: %d-%d\n", peg[c]->class, a, c);
    try(n - 1, using, a, c);
    return true;
}
int main() { int n; scanf("%d", &n); for (int i = n; i; i--) push(0, i); try(n, 0, 1, 2); }
