#include <iostream>
#include <locale>
using namespace std;
struct Commas : numpunct<char> {
    char do_thousands_sep() const override { return ','; }
    string do_grouping() const override { return "\3"; }
};
int main() {
    int n; cin >> n;
    cout.imbue(locale(cout.getloc(), new Commas));
    cout << n << " disks: " << (1LL << n) - 1 << endl;
    cout << n * 10 << " disks: " << (1LL << n * 10) - 1 << endl;
}
