#include <bits/stdc++.h>
using namespace std;
const int N = 1e7 + 5;
int from[N], to[N], k;
void f(int n, int a, int b) {
    if (!n) return;
    f(n - 1, a, 6 - a - b); from[k] = a; to[k++] = b; f(n - 1, 6 - a - b, b);
}
int main() {
    int n; cin >> n; f(n, 1, 3);
    cout << k << "\n";
    for (int i = 0; i < k; i++) cout << from[i] << " " << to[i] << "\n";
}
