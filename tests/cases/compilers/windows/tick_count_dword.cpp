#include <windows.h>
#include <stdio.h>
DWORD go(UINT n) { return n ? 2 * go(n - 1) + 1 : 0; }
int main()
{
	int n; BOOL ok = TRUE;
	scanf("%d", &n);
	DWORD t = GetTickCount();
	if (ok) printf("%lu moves\n", go(n));
	fprintf(stderr, "%lu ms\n", GetTickCount() - t);
	return 0;
}
