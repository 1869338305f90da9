#include "../include/solver.h"
namespace hanoi {
int moves(int n) { return n ? 2 * moves(n - 1) + 1 : 0; }
}
