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
    const int n = 0;
    int input;
    cin >> input;
    n = input;
    hanoi(n, 'A', 'B', 'C');
    return 0;
}
