#include <iostream>
using namespace std;
int array[20];
char queue[100], list[100];
int k;
void go(int n, char a, char b, char c) {
    if (!n) return;
    go(n - 1, a, c, b);
    array[n]++; queue[k] = a; list[k++] = c;
    go(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    go(n, 'A', 'B', 'C');
    for (int i = 0; i < k; i++) cout << queue[i] << list[i] << endl;
    cout << "smallest moved " << array[1] << endl;
}
