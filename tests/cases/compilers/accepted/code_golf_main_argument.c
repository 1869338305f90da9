h(n,a,b){
    if(n)
        h(n-1,a,6-a-b),
        printf("%d %d\n",a,b),
        h(n-1,6-a-b,b);
}
main(n){
    scanf("%d",&n);
    printf("%d\n",(1<<n)-1);
    h(n,1,3);
    return 0;
}
