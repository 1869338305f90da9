#include <bits/stdc++.h>
using namespace std;
bitset<16> peg[3];
void f(int n,int a,int b,int c){
    if(!n)return;
    f(n-1,a,c,b);
    int d=peg[a]._Find_first();
    peg[a][d]=0;peg[c][d]=1;
    cout<<peg[0]<<' '<<peg[1]<<' '<<peg[2]<<'\n';
    f(n-1,b,a,c);
}
int main(){ int n;cin>>n; peg[0]=(1<<n)-1; f(n,0,1,2); }
