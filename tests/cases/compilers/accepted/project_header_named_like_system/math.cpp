#include "math.h"
#include "time.h"
int power(int b, int e) { return e ? b * power(b, e - 1) : 1; }
int seconds(int n) { return 2 * (power(2, n) - 1); }
