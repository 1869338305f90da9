// Hanoi.cpp : console application
#include "stdafx.h"
#include <iostream>
using namespace std;
void go(int n, char a, char b, char c) {
	if (!n) return;
	go(n - 1, a, c, b); cout << a << "->" << c << endl; go(n - 1, b, a, c);
}
int _tmain(int argc, _TCHAR* argv[])
{
	int n; cin >> n;
	go(n, 'A', 'B', 'C');
	return 0;
}
