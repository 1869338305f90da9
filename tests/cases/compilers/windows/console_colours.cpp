#include <iostream>
#include <string>
#include <windows.h>
using namespace std;
int main() {
	HANDLE h = GetStdHandle(STD_OUTPUT_HANDLE);
	int n; cin >> n;
	for (int i = 1; i <= n; i++) {
		SetConsoleTextAttribute(h, FOREGROUND_GREEN | FOREGROUND_INTENSITY);
		cout << string(n - i, ' ') << string(2 * i - 1, '*') << endl;
	}
	SetConsoleTextAttribute(h, 7);
}
