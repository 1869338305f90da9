#include "pch.h"
#include <iostream>
int moves(int n)
{
	return n ? 2 * moves(n - 1) + 1 : 0;
}
int main()
{
	int n; std::cin >> n;
	std::cout << moves(n) << " moves\n";
	system("pause");
}
