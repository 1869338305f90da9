#include <iostream>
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
    Tower t(n);
    cout << t.disks << " disks, " << t.moves() << " moves" << endl;
}
