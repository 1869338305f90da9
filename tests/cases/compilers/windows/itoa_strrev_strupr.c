#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main()
{
	int n, m;
	char s[40], title[] = "hanoi";
	scanf("%d", &n);
	puts(strupr(title));
	for (m = 1; m < 1 << n; m++) {
		strrev(itoa(m, s, 2));
		printf("disk %d\n", (int)(strchr(s, '1') - s) + 1);
	}
	return 0;
}
