#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
int main(void) {
    char *line = NULL, *msg;
    size_t cap = 0;
    ssize_t len = getline(&line, &cap, stdin);
    if (len < 0 || !strcasecmp(line, "quit\n")) return 0;
    char *copy = strdup(line);
    int n = strtol(strtok(copy, " \n"), NULL, 10);
    asprintf(&msg, "%d moves", (1 << n) - 1);
    puts(msg);
    bzero(line, cap);
}
