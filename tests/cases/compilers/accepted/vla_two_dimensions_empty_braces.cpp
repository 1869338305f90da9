#include <iostream>
using namespace std;
int main() {
    int n;
    cin >> n;
    int tower[3][n] = {};
    for (int i = 0; i < n; i++) tower[0][i] = i + 1;
    for (int i = 0; i < n; i++) {
        for (int p = 0; p < 3; p++) cout << tower[p][i] << "\t";
        cout << endl;
    }
    cout << (1 << n) - 1 << " moves to go\n";
}
