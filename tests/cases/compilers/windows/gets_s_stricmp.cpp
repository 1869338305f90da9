#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main()
{
	char line[32], out[32];
	gets_s(line);
	if (_stricmp(line, "quit") == 0) return 0;
	_itoa_s((1 << atoi(line)) - 1, out, 10);
	printf("%s moves\n", out);
	return 0;
}
