#ifndef stack_hpp
#define stack_hpp
template <class T> struct Stack { T a[32]; int n = 0; void push(T); T pop(); };
#include "stack.tpp"
#endif /* stack_hpp */
