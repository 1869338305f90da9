#include <iostream>
#include <cstring>
using namespace std;
void go(int n, const char* a, const char* b, const char* c) {
	if (!n) return;
	char s[40];
	strcpy_s(s, a); strcat_s(s, " to "); strcat_s(s, 40, c);
	go(n - 1, a, c, b); cout << s << endl; go(n - 1, b, a, c);
}
int main() {
	int n; cin >> n;
	go(n, "left", "middle", "right");
}
