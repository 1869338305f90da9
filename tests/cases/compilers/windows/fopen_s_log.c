#include <stdio.h>
int main(void)
{
	FILE *f = NULL;
	int n;
	errno_t e = fopen_s(&f, "log.txt", "w");
	scanf_s("%d", &n);
	if (e == 0) { fprintf_s(f, "%d\n", n); fclose(f); }
	printf("%d moves\n", (1 << n) - 1);
	return 0;
}
/* end of lab 4 */
