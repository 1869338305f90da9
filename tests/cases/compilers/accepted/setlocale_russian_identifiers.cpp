#include <iostream>
using namespace std;
// Ханойская башня
void башня(int n, int откуда, int куда) {
    if (!n) return;
    башня(n - 1, откуда, 6 - откуда - куда);
    cout << "Диск " << n << ": " << откуда << " -> " << куда << endl;
    башня(n - 1, 6 - откуда - куда, куда);
}
int main() {
    setlocale(LC_ALL, "Russian");
    int n; cin >> n;
    башня(n, 1, 3);
}
