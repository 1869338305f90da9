#include <iostream>
using namespace std;
int n = -1, total = 0;
int main()
{
    if (n < 0) cin >> n;
    if (n == 0) {
        cout << "Total moves: " << total << endl;
        return 0;
    }
    total = total * 2 + 1;
    n--;
    main();
}
