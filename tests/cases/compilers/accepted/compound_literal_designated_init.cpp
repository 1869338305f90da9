#include <cstdio>
#include <stack>
using namespace std;
struct node { int n; char a, b, c; };
stack<node> s;
int main() {
    int n; scanf("%d", &n);
    s.push({.n = n, .a = 'A', .b = 'B', .c = 'C'});
    while (s.size()) {
        node t = s.top(); s.pop();
        if (t.n == 1) { printf("%c -> %c\n", t.a, t.c); continue; }
        s.push((node){t.n - 1, t.b, t.a, t.c});
        s.push(node{n: 1, a: t.a, b: t.b, c: t.c});
        s.push((node){t.n - 1, t.a, t.c, t.b});
    }
}
