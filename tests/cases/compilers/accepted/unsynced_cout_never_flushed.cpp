#include <iostream>
using namespace std;
static const auto fast = []() { ios::sync_with_stdio(false); cin.tie(nullptr); return 0; }();
class Solution {
public:
    long long toh(int n, int a, int c, int b) {
        if (!n) return 0;
        long long r = toh(n - 1, a, b, c);
        cout << "move disk " << n << " from rod " << a << " to rod " << c << "\n";
        return r + 1 + toh(n - 1, b, c, a);
    }
};
int main() { int n; cin >> n; long long r = Solution().toh(n, 1, 3, 2); cout << r; }
