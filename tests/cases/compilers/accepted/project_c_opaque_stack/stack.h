#ifndef _STACK_H_
#define _STACK_H_
typedef struct node *Stack;
Stack push(Stack, int);
int pop(Stack *);
#endif
