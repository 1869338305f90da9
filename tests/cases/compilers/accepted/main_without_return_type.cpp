#include<iostream>
using namespace std;
void toh(int n,char a,char b,char c)
{
	if(n==0) return;
	toh(n-1,a,c,b);
	cout<<a<<"->"<<c<<endl;
	toh(n-1,b,a,c);
}
main()
{
	int n;
	cin>>n;
	toh(n,'A','B','C');
}
