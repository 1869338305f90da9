// The standard headers, for a file that has left one out. C++ has most of its own from the start.
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#ifndef __cplusplus
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/types.h>
#include <time.h>
#endif

#include "conio.h"
