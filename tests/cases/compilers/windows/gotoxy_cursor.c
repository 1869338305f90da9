#include <stdio.h>
#include <windows.h>
void gotoxy(int x, int y) {
	COORD c; c.X = x; c.Y = y;
	SetConsoleCursorPosition(GetStdHandle(STD_OUTPUT_HANDLE), c);
}
int main() {
	int n, i;
	scanf("%d", &n);
	for (i = 1; i <= n; i++) { gotoxy(10 - i, i); printf("disk %d\n", i); }
	printf("%d moves\n", (1 << n) - 1);
	return 0;
}
