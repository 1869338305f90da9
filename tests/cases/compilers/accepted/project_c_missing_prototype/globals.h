#include <stdio.h>
extern int steps;
