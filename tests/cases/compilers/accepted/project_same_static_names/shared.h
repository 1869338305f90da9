#pragma once
#include <iostream>
inline int counter = 0;
void solve(int n);
