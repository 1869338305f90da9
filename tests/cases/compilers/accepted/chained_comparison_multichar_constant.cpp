#include <iostream>
using namespace std;
int hanoi(int n) {
    if (n == 0) return 0;
    else if (n > 0) return 2 * hanoi(n - 1) + 1;
};
int main() {
    int n, unused; cin >> n;
    if (0 < n < 64) cout << "ok" << endl;
    char peg = 'C';
    if (peg == 'Peg') cout << "never";
    n == 3;
    int none = NULL;
    cout << hanoi(n) + none << endl;;
}
