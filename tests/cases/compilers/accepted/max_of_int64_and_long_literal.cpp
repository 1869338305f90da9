#include <bits/stdc++.h>
using namespace std;
int main() {
    int64_t n;
    cin >> n;
    vector<int> tower(n);
    iota(tower.rbegin(), tower.rend(), 1);
    int64_t moves = max(0L, (int64_t(1) << n) - 1);
    size_t shown = min(tower.size(), 3UL);
    for (size_t i = 0; i < shown; i++) cout << tower[i] << ' ';
    cout << "\n" << moves << endl;
}
