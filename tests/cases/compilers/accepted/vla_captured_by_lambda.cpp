#include <iostream>
#include <functional>
#include <cstring>
using namespace std;
int main() {
    int n; cin >> n;
    long long dp[n + 1];
    memset(dp, -1, sizeof dp);
    function<long long(int)> f = [&](int k) -> long long {
        if (k == 0) return 0;
        if (~dp[k]) return dp[k];
        return dp[k] = f(k - 1) + 1 + f(k - 1);
    };
    cout << f(n) << endl;
}
