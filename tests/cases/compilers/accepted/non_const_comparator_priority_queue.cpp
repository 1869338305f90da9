#include <bits/stdc++.h>
using namespace std;
struct Disk { int size; bool operator<(const Disk &o) { return size < o.size; } };
struct cmp { bool operator()(Disk &a, Disk &b) { return a.size > b.size; } };
int main() {
    int n; cin >> n;
    vector<Disk> v;
    for (int i = n; i; i--) v.push_back({i});
    sort(v.begin(), v.end());
    priority_queue<Disk, vector<Disk>, cmp> q(v.begin(), v.end());
    for (; !q.empty(); q.pop()) cout << "disk " << q.top().size << " moves " << (1 << (n - q.top().size)) << " times\n";
}
