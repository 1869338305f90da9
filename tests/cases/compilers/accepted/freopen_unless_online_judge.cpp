#include <bits/stdc++.h>
using namespace std;
#define dbg(x...) cerr << "[" << #x << "] " << (x) << endl
int main() {
#ifndef ONLINE_JUDGE
    freopen("input.txt", "r", stdin);
    freopen("output.txt", "w", stdout);
#endif
    int n; cin >> n;
    dbg(n);
    cout << (1 << n) - 1 << endl;
    cerr << "Time: " << 1.0 * clock() / CLOCKS_PER_SEC << "s\n";
}
