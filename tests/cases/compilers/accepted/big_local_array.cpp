#include <iostream>
#include <memory.h>
using namespace std;
int main() {
    int disk[1 << 20];
    memset(disk, 0, sizeof(disk));
    int n, len = 0; cin >> n;
    for (int d = 1; d <= n; d++) {
        disk[len] = d;
        memcpy(disk + len + 1, disk, len * sizeof(int));
        len = 2 * len + 1;
    }
    for (int i = 0; disk[i]; i++) cout << "move disk " << disk[i] << endl;
}
