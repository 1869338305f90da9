#include <bits/stdc++.h>
using namespace std;
#define TASK "HANOI"
int main() {
    if (fopen(TASK".INP", "r")) {
        freopen(TASK".INP", "r", stdin);
        freopen(TASK".OUT", "w", stdout);
    }
    int n; cin >> n;
    for (int m = 1; m < 1 << n; m++)
        cout << "ABC"[(m & m - 1) % 3] << "ABC"[((m | m - 1) + 1) % 3] << '\n';
}
