#include <iostream>
using namespace std;
template <class T> void reverse(T *a, T *b) {
    while (a < --b) { T t = *a; *a++ = *b; *b = t; }
}
int unique, sort;
int main() {
    int n, d[20];
    cin >> n;
    for (int i = 0; i < n; i++) d[i] = i + 1;
    reverse(d, d + n);
    for (unique = 0; unique < n; unique++) { cout << d[unique] << " "; sort = sort * 2 + 1; }
    cout << "\nmoves: " << sort << endl;
}
