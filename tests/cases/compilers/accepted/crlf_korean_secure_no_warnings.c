#define _CRT_SECURE_NO_WARNINGS
#pragma warning(disable:4996)
#include <stdio.h>
// 하노이 탑 이동 순서
void hanoi(int n, int a, int b, int c) {
	if (n == 0) return;
	hanoi(n - 1, a, c, b);
	printf("원판 %d: %d에서 %d로\n", n, a, c);
	hanoi(n - 1, b, a, c);
}
#pragma region main
int main(void) {
	int n; scanf("%d", &n);
	hanoi(n, 1, 2, 3);
}
#pragma endregion
