#include <iostream>
#include <tr1/unordered_map>
using namespace std;
tr1::unordered_map<int, long long> memo;
long long f(int n) {
    if (!n) return 0;
    if (memo.count(n)) return memo[n];
    long long r = 2 * f(n - 1) + 1;
    return memo[n] = r;
}
int main() {
    int n; cin >> n; cout << f(n) << endl;
}
