#include <iostream>
#include <cstdio>
using namespace std;
int main()
{
	int n; cin >> n;
	char a[40], b[40];
	sprintf_s(a, "%d disks", n);
	sprintf_s(b, sizeof(b), "%d moves", (1 << n) - 1);
	cout << a << ", " << b << endl;
	return 0;
}
