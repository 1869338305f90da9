#include <iostream>
using namespace std;
void go(int n, int a, int b) {
	if (!n) return;
	go(n - 1, a, 6 - a - b); cout << a << " " << b << endl; go(n - 1, 6 - a - b, b);
}
void main()
{
	int n; cin >> n;
	if (n < 1) return;
	go(n, 1, 3);
}
