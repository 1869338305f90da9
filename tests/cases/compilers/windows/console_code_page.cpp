#include <iostream>
#include <Windows.h>
using namespace std;
int main()
{
	SetConsoleCP(65001);
	SetConsoleOutputCP(CP_UTF8);
	int n; cin >> n;
	cout << "Количество ходов: " << (1 << n) - 1 << endl;
	system("pause>nul");
	return 0;
}
