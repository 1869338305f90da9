#include <cstdio>
#define max(a,b) ((a)>(b)?(a):(b))
#define ll long long
#define fi first
#define se second
#include <utility>
#define For(i,a,b) for(register int i=a;i<=b;++i)
using namespace std;
int main() {
    pair<int, ll> r(0, 0);
    scanf("%d", &r.fi);
    For(i, 1, max(r.fi, 1)) r.se = r.se << 1 | 1;
    printf("%lld\n", r.se);
}
