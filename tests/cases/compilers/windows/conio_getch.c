#include<stdio.h>
#include<conio.h>
void toh(int n,char a,char b,char c)
{
	if(n==0) return;
	toh(n-1,a,c,b);
	printf("\nMove disk %d from %c to %c",n,a,c);
	toh(n-1,b,a,c);
}
int main()
{
	int n;
	scanf("%d",&n);
	toh(n,'A','B','C');
	getch();
	return 0;
}
