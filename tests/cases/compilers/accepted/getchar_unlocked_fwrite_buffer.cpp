#include <cstdio>
char buf[1<<20],*p=buf;
void f(int n,int a,int b){
    if(!n)return;
    f(n-1,a,6-a-b);
    *p++=a+48;*p++=32;*p++=b+48;*p++=10;
    f(n-1,6-a-b,b);
}
int main(){
    int n=0,c;
    while((c=getchar_unlocked())>47)n=n*10+c-48;
    f(n,1,3);
    fwrite_unlocked(buf,1,p-buf,stdout);
    putchar_unlocked(10);
}
