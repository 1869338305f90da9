#include <iostream>
#include <random>
#include <cassert>
using namespace std;
int main() {
    int n; cin >> n;
    random_device rd;
    mt19937 gen(rd());
    int start = uniform_int_distribution<>(0, 2)(gen);
    assert(start >= 0 && start < 3 && "peg out of range");
    cout << "From any peg it takes " << (1 << n) - 1 << " moves\n";
    return 0;
}
