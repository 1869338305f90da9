#include <iostream>
#include <vector>
#include <cmath>
using namespace std;
struct Move { int number; char from, to; };
int main() {
    int n; cin >> n;
    int total{pow(2, n) - 1};
    vector<Move> v;
    for (int m = 1; m <= total; m++)
        v.push_back({v.size() + 1, 'A' + (m & m - 1) % 3, 'A' + ((m | m - 1) + 1) % 3});
    for (Move m : v) cout << m.number << ". " << m.from << m.to << endl;
}
