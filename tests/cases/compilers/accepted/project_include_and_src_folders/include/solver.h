#ifndef SOLVER_H_INCLUDED
#define SOLVER_H_INCLUDED
namespace hanoi { int moves(int n); }
#endif // SOLVER_H_INCLUDED
