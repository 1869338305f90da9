#include "stdafx.h"
int moves(int n) { return n ? 2 * moves(n - 1) + 1 : 0; }
int main()
{
    int n; cin >> n;
    cout << moves(n) << endl;
}
