#include <iostream>
using namespace std;

void hanoi(int n, char from, char via, char to)
{
    if (n == 0) return;
    hanoi(n - 1, from, to, via);
    cout << from << " -> " << to << endl;
    hanoi(n - 1, via, from, to);
}

int main()
{
    int n;
    cin >> n;
    hanoi(n, 'A', 'C');
    return 0;
}
