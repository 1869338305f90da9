#include <iostream>
using namespace std;
ulong moves(uint n) {
    return n == 0 ? 0 : 2 * moves(n - 1) + 1;
}
int main() {
    ushort n;
    cin >> n;
    u_int64_t total = moves(n);
    u_char peg = 'C';
    __int64_t copy = total;
    cout << copy << " moves to " << peg << endl;
}
