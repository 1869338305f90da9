#include <iostream>
#include <limits>
using namespace std;
int main() {
    int n; char again = 'n';
start:
    cout << "Disks? ";
    while (!(cin >> n)) { cin.clear(); cin.ignore(numeric_limits<streamsize>::max(), '\n'); }
    cin.sync();
    cout << (1 << n) - 1 << " moves\nAgain (y/n)? ";
    cin >> again;
    if (cin && (again == 'y' || 'Y' == again)) goto start;
    cout << "Bye" << endl;
}
