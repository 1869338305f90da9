#include <iostream>
#include <vector>
using namespace std;
void show(const auto &v) {
    for (auto x : v) cout << x << ' ';
    cout << '\n';
}
int main() {
    int n; cin >> n;
    vector v(n, 1);
    for (int i = 1; i < n; i++) v[i] = 2 * v[i - 1] + 1;
    show(v);
}
