// What GCC and Visual Studio offer without being asked, and students use.
#pragma once

namespace std {
template <class Number>
Number __common_divisor(Number a, Number b) { return b ? __common_divisor<Number>(b, a % b) : a; }
inline int __lg(unsigned long long number) { return 63 - __builtin_clzll(number); }

template <class Iterator>
void random_shuffle(Iterator first, Iterator last) { shuffle(first, last, minstd_rand(rand())); }
}  // namespace std

using std::__common_divisor;
#define __gcd __common_divisor
#define scanf_s scanf
#define printf_s printf
#define _tmain main
#define _TCHAR char
