#ifndef PEG_H
#define PEG_H
template <class T> class Peg { int n; public: Peg(int k) : n(k) {} T moves(); };
#include "Peg.cpp"
#endif
