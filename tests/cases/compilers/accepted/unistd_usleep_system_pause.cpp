#include <iostream>
#include <stdlib.h>
#include <unistd.h>
using namespace std;
int main() {
    int n; cin >> n;
    for (int m = 1; m < 1 << n; m++) {
        cout << (m & m - 1) % 3 << " to " << ((m | m - 1) + 1) % 3 << endl;
        usleep(1000);
    }
    sleep(0);
    system("pause");
    cin.ignore(); cin.get();
    return 0;
}
