#include <iostream>
#include <deque>
using namespace std;
typedef struct {
    int size = 0;
    void print(ostream &o) const { o << '[' << size << ']'; }
} Disk;
class Peg {
    deque<Disk> d;
public:
    Peg &operator+=(int s) { Disk x; x.size = s; d.push_back(x); return *this; }
    friend ostream &operator<<(ostream &o, const Peg &p) { for (auto &x : p.d) x.print(o); return o; }
};
int moves(int n, int acc = 0) { return n ? moves(n - 1, acc * 2 + 1) : acc; }
int main() {
    int n; cin >> n;
    Peg a;
    for (int i = n; i; i--) a += i;
    cout << a << " " << moves(n) << endl;
}
