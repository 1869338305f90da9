#include <iostream>
#include <conio.h>
using namespace std;
int main()
{
	int n; cin >> n;
	for (int m = 1; m < 1 << n; m++)
		cout << (m & m - 1) % 3 << " to " << ((m | m - 1) + 1) % 3 << endl;
	if (_kbhit()) _getch();
	cout << "Press any key";
	_getch();
}
