#include <iostream>
#include <cmath>
using namespace std;
const int MAXN = pow(2, 10);
constexpr double LOG2 = log10(2.0);
int disk[MAXN];
int main() {
    int n; cin >> n;
    for (int m = 1; m < 1 << n; m++) disk[m] = m % 2 ? 1 : disk[m / 2] + 1;
    for (int m = 1; m < 1 << n; m++) cout << disk[m] << " ";
    cout << "\ndigits in total: " << int(n * LOG2) + 1 << " " << (M_PI > 3) << endl;
}
