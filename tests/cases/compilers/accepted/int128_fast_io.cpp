#include <bits/stdc++.h>
using namespace std;
inline int read(){
    int x=0,f=1;char ch=getchar();
    while(!isdigit(ch)){if(ch=='-')f=-1;ch=getchar();}
    while(isdigit(ch)){x=(x<<1)+(x<<3)+(ch^48);ch=getchar();}
    return x*f;
}
void write(__int128 x){ if(x>9) write(x/10); putchar(x%10+'0'); }
int main(){
    int n=read();
    write(((__int128)1<<n)-1);puts("");
    write(((__int128_t)1<<(n+90))-1);puts("");
}
