#include <iostream>
#include <strstream>
#include <malloc.h>
#include <string.h>
using namespace std;
#define OK 1
typedef int Status;
typedef struct { int *base, *top; } SqStack;
Status InitStack(SqStack &S) { S.top = S.base = (int *)malloc(100 * sizeof(int)); return OK; }
int main() {
    int n; cin >> n;
    SqStack S; InitStack(S);
    for (int i = n; i; i--) *S.top++ = i;
    char buf[80];
    ostrstream o(buf, 80);
    o << "moves=" << (1 << (S.top - S.base)) - 1 << ends;
    cout << buf << endl;
}
