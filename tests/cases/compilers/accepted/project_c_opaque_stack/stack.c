#include <stdlib.h>
#include "stack.h"
struct node { int d; Stack next; };
Stack push(Stack s, int d) { Stack t = malloc(sizeof *t); t->d = d; t->next = s; return t; }
int pop(Stack *s) { Stack t = *s; int d = t->d; *s = t->next; free(t); return d; }
