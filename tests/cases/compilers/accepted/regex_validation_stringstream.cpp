#include <iostream>
#include <regex>
using namespace std;
int main() {
    string line;
    getline(cin >> ws, line);
    if (!regex_match(line, regex("\\s*[0-9]+\\s*"))) { cout << "Not a number\n"; return 0; }
    int n;
    stringstream(line) >> n;
    map<int, int> moves;
    for (int i = 1; i <= n; i++) moves[i] = 2 * moves[i - 1] + 1;
    cout << moves[n] << " moves\n";
}
