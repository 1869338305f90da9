#include <stdio.h>
int main()
{
	__int64 n, i;
	unsigned __int64 m = 0;
	scanf("%I64d", &n);
	for (i = 1; i <= n; i++) {
		m = m * 2 + 1;
		printf("%I64d disks: %I64u\n", i, m);
	}
	return 0;
}
