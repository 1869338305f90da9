#include <bits/stdc++.h>
using namespace std;
int main() {
    int n; cin >> n;
    basic_string<int> s;
    for (int d = 1; d <= n; d++) {
        basic_string<int> t = s;
        s += d; s += t;
    }
    cout << s.size() << '\n';
    copy(s.begin(), s.end(), ostream_iterator<int>(cout, " "));
    cout << endl;
}
