#ifndef PEG_CPP
#define PEG_CPP
#include "Peg.h"
template <class T> T Peg<T>::moves() { return (T(1) << n) - 1; }
#endif
