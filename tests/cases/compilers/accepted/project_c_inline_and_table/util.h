#pragma once
inline int moves(int n) { return (1 << n) - 1; }
