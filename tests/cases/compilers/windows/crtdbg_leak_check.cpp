#define _CRTDBG_MAP_ALLOC
#include <stdlib.h>
#include <crtdbg.h>
#include <iostream>
int __cdecl main()
{
	int n; std::cin >> n;
	int* t = new int[n + 1]();
	for (int i = 1; i <= n; i++) t[i] = 2 * t[i - 1] + 1;
	std::cout << t[n] << " moves\n";
	delete[] t;
	_CrtDumpMemoryLeaks();
}
