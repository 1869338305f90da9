#include <iostream>
using namespace std;

void hanoi(int n, char from, char via, char to);

int main()
{
    int n;
    cin >> n;
    hanoi(n, 'A', 'B', 'C');
    return 0;
}

void hanoi(int n, int from, int via, int to)
{
    if (n == 0) return;
    hanoi(n - 1, from, to, via);
    cout << from << " -> " << to << endl;
    hanoi(n - 1, via, from, to);
}

