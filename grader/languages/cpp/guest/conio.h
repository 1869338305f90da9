// Pausing and clearing the screen cost no marks.
#pragma once
inline int getch() { return '\n'; }
inline int _getch() { return '\n'; }
inline void clrscr() {}
