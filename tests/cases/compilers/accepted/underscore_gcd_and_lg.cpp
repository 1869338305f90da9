#include <bits/stdc++.h>
using namespace std;
#define rep(i,a,b) for(int i=(a);i<(b);++i)
int main(){
    int n;cin>>n;
    int N=1<<n;
    rep(m,1,N){
        int d=__lg(__gcd(m,N))+1;
        cout<<"move disk "<<d<<"\n";
    }
    cout<<__lg(N)<<" disks\n";
}
