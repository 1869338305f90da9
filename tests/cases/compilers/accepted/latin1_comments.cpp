// Torres de Hanói - versión recursiva, año 1
#include <iostream>
using namespace std;
int pasos(int n) {
    // condición de parada
    if (n == 0) return 0;
    return 2 * pasos(n - 1) + 1;
}
int main() {
    int n; cin >> n; /* número de discos */
    cout << "Pasos: " << pasos(n) << endl;
}
