#include <iostream>
#include <vector>
using namespace std;
vector<int> pipe[3];
bool pause = false;
int sleep = 0;
void write(int a, int b) { cout << "pipe " << a << " to pipe " << b << endl; }
void go(int n, int a, int b, int c) {
    if (!n || pause) return;
    go(n - 1, a, c, b);
    pipe[c].push_back(pipe[a].back()); pipe[a].pop_back();
    write(a, c); sleep++;
    go(n - 1, b, a, c);
}
int main() {
    int n; cin >> n;
    for (int i = n; i; i--) pipe[0].push_back(i);
    go(n, 0, 1, 2);
    cout << sleep << endl;
}
