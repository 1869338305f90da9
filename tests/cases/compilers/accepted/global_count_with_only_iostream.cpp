#include <iostream>
using namespace std;
int count = 0;
void hanoi(int n, char a, char b, char c) {
    if (n == 0) return;
    hanoi(n - 1, a, c, b);
    count++;
    cout << "Step " << count << ": " << a << " to " << c << endl;
    hanoi(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    hanoi(n, 'A', 'B', 'C');
    cout << "Total " << count << endl;
}
