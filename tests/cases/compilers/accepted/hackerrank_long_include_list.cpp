#include <cmath>
#include <cstdio>
#include <ciso646>
#include <ccomplex>
#include <cfenv>
#include <csetjmp>
#include <csignal>
#include <cstdalign>
#include <cstdbool>
#include <ctgmath>
#include <cuchar>
#include <codecvt>
#include <future>
#include <valarray>
#include <iostream>
using namespace std;
int main() {
    /* Read from STDIN, print to STDOUT */
    int n; cin >> n;
    valarray<int> v(1, n);
    for (int i = 1; i < n; i++) v[i] = v[i - 1] * 2;
    cout << v.sum() << endl;
}
