#include <iostream>
using namespace std;
int x1, y1, y0, j1;
int main() {
    int n; cin >> n;
    y0 = 0; y1 = n; x1 = 2 * n;
    for (j1 = y0; j1 < y1; j1++) {
        for (int x = 0; x <= x1; x++) cout << (x >= n - j1 && x <= n + j1 ? '#' : ' ');
        cout << endl;
    }
    cout << (1 << n) - 1 << " moves" << endl;
}
