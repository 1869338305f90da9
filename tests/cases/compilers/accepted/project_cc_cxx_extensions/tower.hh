#pragma once
#include <string>
extern const std::string kTitle;
int Moves(int n);
