#include <iostream>
#include <chrono>
#include <sys/time.h>
using namespace std;
using namespace chrono;
int go(int n) { return n ? go(n - 1) + 1 + go(n - 1) : 0; }
int main() {
    int n; cin >> n;
    timeval tv; gettimeofday(&tv, NULL);
    time_point<system_clock> a = high_resolution_clock::now();
    cout << go(n) << " moves" << endl;
    auto b = high_resolution_clock::now();
    clog << duration_cast<microseconds>(b - a).count() << " us\n";
}
