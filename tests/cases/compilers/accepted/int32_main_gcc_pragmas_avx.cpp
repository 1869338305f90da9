#pragma GCC optimize("O3,unroll-loops")
#pragma GCC target("avx2,bmi,bmi2,lzcnt,popcnt")
#pragma comment(linker, "/STACK:1024000000")
#include "bits/stdc++.h"
using namespace std;
using ll = long long;
int32_t main() {
    cin.tie(nullptr)->sync_with_stdio(false);
    ll n; cin >> n;
    for (ll m = 1; m < (1LL << n); m++)
        cout << __builtin_ctzll(m) + 1 << ' ' << (m & (m - 1)) % 3 << ' ' << ((m | (m - 1)) + 1) % 3 << '\n';
    cout << __builtin_popcountll((1LL << n) - 1) << " disks\n";
}
