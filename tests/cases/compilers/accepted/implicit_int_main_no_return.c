#include<stdio.h>
int h(int n)
{
	if(n==1) return 1;
	return 2*h(n-1)+1;
}
main()
{
	int n;
	scanf("%d",&n);
	printf("%d moves\n",h(n));
}
