#include <stdio.h>
#include <stdlib.h>
int main()
{
	char text[16], end = '?';
	scanf_s("%s%c", text, (unsigned)_countof(text), &end, 1);
	int n = atoi(text);
	if (end != '\n')
		printf("unexpected character\n");
	printf("%d moves\n", (1 << n) - 1);
	return 0;
}
