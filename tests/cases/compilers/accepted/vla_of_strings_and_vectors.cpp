#include <bits/stdc++.h>
using namespace std;
int main() {
    int n; cin >> n;
    string pic[n];
    vector<int> when[n + 1];
    for (int i = 0; i < n; i++) pic[i] = string(2 * i + 1, '=');
    for (int m = 1; m < 1 << n; m++) when[__builtin_ffs(m)].push_back(m);
    int d = 0;
    for (auto &s : pic) {
        cout << s << " moves at";
        for (int m : when[++d]) cout << " " << m;
        cout << "\n";
    }
}
