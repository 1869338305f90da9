#pragma once
struct Finished { int moves; };
void play(int n);
