#include <iostream>
using namespace std;
int main() {
    int n;
    cin >> n;
    int peg[n + 1] = {0};
    for (int m = 1; m < 1 << n; m++) {
        int d = 1;
        while (!(m >> (d - 1) & 1)) d++;
        int to = (peg[d] + ((n - d) % 2 ? 1 : 2)) % 3;
        cout << "disk " << d << ": " << peg[d] << " -> " << to << endl;
        peg[d] = to;
    }
}
