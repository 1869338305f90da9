#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
using namespace std;
using namespace __gnu_pbds;
template<class T> using Tree = tree<T,null_type,less<T>,rb_tree_tag,tree_order_statistics_node_update>;
mt19937_64 rng(chrono::steady_clock::now().time_since_epoch().count());
const int MOD=1e9+7;
const long double PI=acosl(-1);
void solve(){
    int n;cin>>n;
    cout<<((1LL<<n)-1)%MOD<<"\n";
}
int main(){ int t=1; while(t--) solve(); }
