#include <bits/stdc++.h>
#include <sys/resource.h>
using namespace std;
void stop(int) { _Exit(0); }
int f(int n) { return n ? 2 * f(n - 1) + 1 : 0; }
int main() {
    rlimit r;
    getrlimit(RLIMIT_STACK, &r);
    r.rlim_cur = r.rlim_max;
    setrlimit(RLIMIT_STACK, &r);
    signal(SIGINT, stop);
    int n; cin >> n;
    cout << f(n) << endl;
}
