// Pausing, colours and moving the cursor cost no marks.
#pragma once
typedef void *HANDLE;
typedef unsigned long DWORD;
typedef unsigned short WORD;
typedef short SHORT;
struct COORD { SHORT X, Y; };
enum { STD_OUTPUT_HANDLE = -11, CP_UTF8 = 65001 };
enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
inline HANDLE GetStdHandle(DWORD) { return nullptr; }
inline void Sleep(DWORD) {}
inline int Beep(DWORD, DWORD) { return 1; }
inline int SetConsoleTextAttribute(HANDLE, WORD) { return 1; }
inline int SetConsoleCursorPosition(HANDLE, COORD) { return 1; }
inline int SetConsoleOutputCP(unsigned) { return 1; }
inline int SetConsoleCP(unsigned) { return 1; }
