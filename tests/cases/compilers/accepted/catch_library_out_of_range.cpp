#include <iostream>
#include <vector>
using namespace std;
int main() {
    int n; cin >> n;
    vector<int> tower;
    for (int i = 1; i <= n; i++) tower.push_back(i);
    int total = 0;
    try {
        for (int i = 0;; i++) total += 1 << (tower.at(i) - 1);
    } catch (out_of_range &) {
        cout << "Moves: " << total << endl;
    }
}
