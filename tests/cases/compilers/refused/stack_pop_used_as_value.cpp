#include <iostream>
#include <stack>
using namespace std;
class Tower {
    int disks;
public:
    static int games;
    Tower(int n) { disks = n; games++; }
    int moves() { return (1 << disks) - 1; }
};
int Tower::games = 0;
int main() {
    int n;
    cin >> n;
    stack<int> s;
    s.push(n);
    Tower t(s.pop());
    cout << t.moves() << " moves" << endl;
}
