#include <iostream>
#include <algorithm>
#include <functional>
#include <memory>
#include <vector>
using namespace std;
struct Bigger : binary_function<int, int, bool> { bool operator()(int a, int b) const { return a > b; } };
int main() {
    int n; cin >> n;
    auto_ptr<vector<int> > t(new vector<int>);
    for (int i = 1; i <= n; i++) t->push_back(i);
    random_shuffle(t->begin(), t->end());
    sort(t->begin(), t->end(), Bigger());
    for (int i = 0; i < t->size(); i++)
        cout << "disk " << (*t)[i] << " moves " << (1 << count_if(t->begin(), t->end(), bind2nd(Bigger(), (*t)[i]))) << " times\n";
}
