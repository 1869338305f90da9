// What Visual Studio and Dev-C++ offer without being asked, and students use. habits.cpp has the functions.
#pragma once
#include <stdio.h>
#include <stdlib.h>

#define __int8 char
#define __int16 short
#define __int32 int
#define __int64 long long
#define __cdecl
#define __stdcall
#define __forceinline inline
#define _tmain main
#define _tprintf printf
#define _tscanf scanf
#define _tscanf_s scanf_s
#define _T(text) text
#define _countof(array) (sizeof(array) / sizeof(array)[0])
#define __max(a, b) ((a) > (b) ? (a) : (b))
#define __min(a, b) ((a) < (b) ? (a) : (b))
#define printf_s printf
#define fprintf_s fprintf
#define _itoa itoa
#define _strdup strdup
#define _stricmp strcasecmp
#define _strrev strrev
#define _getchar_nolock getchar
#define _putchar_nolock putchar

typedef char _TCHAR;
typedef char TCHAR;
typedef int errno_t;

#ifdef __cplusplus
extern "C" {
#endif
int scanf_s(const char *, ...);
int sscanf_s(const char *, const char *, ...);
int sprintf_s(char *, size_t, const char *, ...);
int strcpy_s(char *, size_t, const char *);
int strcat_s(char *, size_t, const char *);
int fopen_s(FILE **, const char *, const char *);
int freopen_s(FILE **, const char *, const char *, FILE *);
char *gets_s(char *, size_t);
char *gets(char *);
char *itoa(int, char *, int);
int _itoa_s(int, char *, size_t, int);
char *strrev(char *);
char *strupr(char *);
char *strlwr(char *);
#ifdef __cplusplus
}

// In C++, Visual Studio's also take an array without its size.
template <size_t size, class... Values>
int sprintf_s(char (&text)[size], const char *format, Values... values) { return snprintf(text, size, format, values...); }
template <size_t size>
int strcpy_s(char (&text)[size], const char *source) { return strcpy_s(text, size, source); }
template <size_t size>
int strcat_s(char (&text)[size], const char *source) { return strcat_s(text, size, source); }
template <size_t size>
char *gets_s(char (&text)[size]) { return gets_s(text, size); }
template <size_t size>
int _itoa_s(int number, char (&text)[size], int base) { return _itoa_s(number, text, size, base); }
#endif
