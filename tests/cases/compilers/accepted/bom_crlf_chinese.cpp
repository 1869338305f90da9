#include<iostream>
using namespace std;
//汉诺塔问题：递归求解
#define MOVE(a,c) \
	cout<<"把第"<<n<<"个盘子从"<<a<<"移到"<<c<<endl
void hanoi(int n,char a,char b,char c){
	if(n==0) return; //递归出口
	hanoi(n-1,a,c,b);
	MOVE(a,c);
	hanoi(n-1,b,a,c);
}
int main(){
	int n;cout<<"请输入盘子数：";cin>>n;
	hanoi(n,'A','B','C');
}
