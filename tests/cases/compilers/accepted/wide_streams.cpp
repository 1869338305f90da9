#include <iostream>
#include <string>
using namespace std;
void go(int n, wstring a, wstring b, wstring c) {
    if (!n) return;
    go(n - 1, a, c, b);
    wcout << L"Disk " << to_wstring(n) << L": " << a << L" -> " << c << endl;
    go(n - 1, b, a, c);
}
int main() {
    int n; wcin >> n;
    go(n, L"A", L"B", L"C");
}
