#include "shared.h"
namespace { const char *label = "disk "; }
static void helper(int n) { counter++; std::cout << label << n << '\n'; }
void solve(int n) { if (n) { solve(n - 1); helper(n); solve(n - 1); } }
