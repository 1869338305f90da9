#include <iostream>
#include <string>
using namespace std;
struct BadInput : exception {
    const char *what() const throw() { return "bad number of disks"; }
};
int main() try {
    string s; getline(cin, s);
    int n = stoi(s);
    if (n < 1) throw BadInput();
    cout << (1 << n) - 1 << " moves\n";
} catch (exception &e) {
    cerr << e.what();
    return 1;
}
