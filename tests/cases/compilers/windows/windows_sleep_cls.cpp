#include <iostream>
#include <Windows.h>
using namespace std;
void go(int n, char a, char b, char c) {
	if (!n) return;
	go(n - 1, a, c, b);
	system("cls"); cout << a << " => " << c << endl; Sleep(10);
	go(n - 1, b, a, c);
}
int main() {
	system("color 0A");
	int n; cin >> n; go(n, 'A', 'B', 'C');
}
