#include <stdio.h>
#include <locale.h>
#include <wchar.h>
void torre(int n, wchar_t a, wchar_t b, wchar_t c) {
    if (!n) return; /* condição de parada */
    torre(n - 1, a, c, b);
    wprintf(L"Mova de %lc para %lc\n", a, c);
    torre(n - 1, b, a, c);
}
int main() {
    int n;
    setlocale(LC_ALL, "Portuguese");
    scanf("%d", &n);
    torre(n, L'A', L'B', L'C');
}
