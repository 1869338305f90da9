#include <iostream>
using namespace std;
int steps(int n)
{
    return n ? 2 * steps(n - 1) + 1 : 0;
}
int main(int argc, char **argv, char **envp)
{
    int n;
    cin >> n;
    cout << "Hanoi needs " << steps(n) << " steps" << endl;
    return EXIT_SUCCESS;
}
