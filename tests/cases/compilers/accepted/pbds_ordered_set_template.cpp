#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace std;
using namespace __gnu_pbds;
typedef tree<int,null_type,less<int>,rb_tree_tag,tree_order_statistics_node_update> oset;
oset s[3];
void f(int n,int a,int b,int c){
    if(!n)return;
    f(n-1,a,c,b);
    int d=*s[a].find_by_order(0); s[a].erase(d); s[c].insert(d);
    cout<<d<<" "<<a+1<<" "<<c+1<<"\n";
    f(n-1,b,a,c);
}
int main(){ int n;cin>>n; for(int i=1;i<=n;i++)s[0].insert(i); f(n,0,1,2); }
