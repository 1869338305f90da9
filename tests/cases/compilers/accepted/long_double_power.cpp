#include <iostream>
#include <cstdio>
#include <cmath>
using namespace std;
int main() {
    int n; cin >> n;
    long double m = powl(2.0L, n) - 1;
    printf("%.0Lf moves\n", m);
    cout.precision(0);
    cout << fixed << m << endl;
    printf("64 disks: %.2Le years\n", (powl(2, 64) - 1) / 31557600);
}
