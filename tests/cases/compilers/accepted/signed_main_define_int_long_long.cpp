#include <bits/stdc++.h>
#define int long long
#define endl '\n'
#define pb push_back
using namespace std;
vector<pair<int,int>> v;
void f(int n,int a,int b,int c){
    if(!n) return;
    f(n-1,a,c,b); v.pb({a,c}); f(n-1,b,a,c);
}
signed main(){
    ios_base::sync_with_stdio(0);cin.tie(0);cout.tie(0);
    int n;cin>>n;
    f(n,1,2,3);
    cout<<v.size()<<endl;
    for(auto [x,y]:v) cout<<x<<" "<<y<<endl;
}
