#include <iostream>
using namespace std;
template <class T> class Stack {
    struct Node { T data; Node *link; };
    Node *top;
    const int capacity;
public:
    Stack<T>() : top(NULL), capacity(64) {}
    void push(T x) { top = new Node{x, top}; }
    T pop() { Node *p = top; T x = p->data; top = p->link; delete p; return x; }
    bool full() { return this->length == capacity; }
};
int main() {
    int n, total = 0; cin >> n;
    Stack<int> s;
    for (int i = n; i; i--) s.push(i);
    for (int i = n; i; i--) total += 1 << (n - s.pop());
    cout << total << " moves\n";
}
