#include "util.h"
extern inline int moves(int n);
