// Pausing, colours and moving the cursor cost no marks. It uses no `int`, which a program may have redefined.
#pragma once
#include "habits.h"

#define TRUE 1
#define FALSE 0
#define WINAPI
#define CP_UTF8 65001
#define STD_INPUT_HANDLE (-10)
#define STD_OUTPUT_HANDLE (-11)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4

typedef void *HANDLE;
typedef signed BOOL;
typedef unsigned UINT;
typedef unsigned long DWORD;
typedef unsigned short WORD;
typedef unsigned char BYTE;
typedef short SHORT;
typedef long LONG;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;
typedef struct { SHORT X, Y; } COORD;
typedef struct { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct { LONGLONG QuadPart; } LARGE_INTEGER;
typedef struct {
  COORD dwSize, dwCursorPosition;
  WORD wAttributes;
  SMALL_RECT srWindow;
} CONSOLE_SCREEN_BUFFER_INFO;

enum { FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8 };
enum { BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128 };

static inline HANDLE GetStdHandle(DWORD which) { return 0; }
static inline void Sleep(DWORD milliseconds) {}
static inline BOOL Beep(DWORD pitch, DWORD milliseconds) { return 1; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD colour) { return 1; }
static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD place) { return 1; }
static inline BOOL SetConsoleCursorInfo(HANDLE console, const CONSOLE_CURSOR_INFO *cursor) { return 1; }
static inline BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO *cursor) { return 1; }
static inline BOOL SetConsoleMode(HANDLE console, DWORD mode) { return 1; }
static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { return !(*mode = 0); }
static inline BOOL SetConsoleOutputCP(UINT page) { return 1; }
static inline BOOL SetConsoleCP(UINT page) { return 1; }
static inline BOOL SetConsoleTitleA(const void *title) { return 1; }
static inline BOOL SetConsoleTitle(const void *title) { return 1; }
static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER *rate) { return (rate->QuadPart = 1000) > 0; }

static inline DWORD GetTickCount(void) {
  static DWORD ticks;
  return ++ticks;
}

static inline ULONGLONG GetTickCount64(void) { return GetTickCount(); }
static inline BOOL QueryPerformanceCounter(LARGE_INTEGER *now) { return (now->QuadPart = GetTickCount()) > 0; }

static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *screen) {
  CONSOLE_SCREEN_BUFFER_INFO usual = {{80, 25}, {0, 0}, 7, {0, 0, 79, 24}};
  *screen = usual;
  return 1;
}
