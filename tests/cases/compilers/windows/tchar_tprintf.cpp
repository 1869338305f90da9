#include <stdio.h>
#include <tchar.h>
void go(int n, TCHAR a, TCHAR b, TCHAR c) {
	if (!n) return;
	go(n - 1, a, c, b);
	_tprintf(_T("%c -> %c\n"), a, c);
	go(n - 1, b, a, c);
}
int _tmain() {
	int n; _tscanf_s(_T("%d"), &n);
	go(n, _T('A'), _T('B'), _T('C'));
	return 0;
}
