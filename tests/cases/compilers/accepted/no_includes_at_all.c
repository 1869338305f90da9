int main()
{
    int n, i;
    char *s;
    scanf("%d", &n);
    s = malloc(40);
    strcpy(s, "Hanoi");
    printf("%s (%d)\n", s, (int)strlen(s));
    i = pow(2, n) - 1;
    printf("%d moves to %c\n", abs(i), toupper('c'));
    free(s);
    exit(0);
}
