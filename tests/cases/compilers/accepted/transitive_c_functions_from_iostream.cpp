#include <iostream>
using namespace std;
int main() {
    int n;
    if (scanf("%d", &n) != 1) exit(1);
    int *p = (int *)malloc(sizeof(int) * (n + 1));
    p[0] = 0;
    for (int i = 1; i <= n; i++) p[i] = 2 * p[i - 1] + 1;
    uint64_t total = abs(p[n]);
    string s = to_string(total);
    printf("%s moves to peg %c\n", s.c_str(), toupper('c'));
    cout << max(stoi(s), 1) << endl;
    free(p);
}
