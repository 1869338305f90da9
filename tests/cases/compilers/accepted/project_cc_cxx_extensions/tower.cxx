#include "tower.hh"
const std::string kTitle = "Tower of Hanoi";
int Moves(int n) { return (1 << n) - 1; }
