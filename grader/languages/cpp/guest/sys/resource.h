// Asking for a larger stack does nothing.
#pragma once
#include_next <sys/resource.h>

typedef unsigned long long rlim_t;
struct rlimit { rlim_t rlim_cur, rlim_max; };

#define RLIMIT_STACK 3
#define RLIM_INFINITY (~0ULL)
#define getrlimit(resource, limit) ((limit)->rlim_cur = 8 << 20, (limit)->rlim_max = RLIM_INFINITY, 0)
#define setrlimit(resource, limit) 0
