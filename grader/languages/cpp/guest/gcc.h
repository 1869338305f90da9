// What GCC's C++ library has and clang's lacks.
#pragma once
#include <sys/types.h>

typedef int64_t __int64_t;
typedef uint64_t __uint64_t;

namespace __gnu_cxx {}

namespace std {

namespace tr1 { using namespace std; }

template <class Number>
Number __common_divisor(Number a, Number b) { return b ? __common_divisor<Number>(b, a % b) : a; }
inline int __lg(unsigned long long number) { return 63 - __builtin_clzll(number); }

template <class Iterator>
void random_shuffle(Iterator first, Iterator last) { shuffle(first, last, minstd_rand(rand())); }

// On Linux, int64_t is long.
template <class A, class B>
using __if_both_long = enable_if_t<(is_same_v<A, long> && is_same_v<B, long long>) || (is_same_v<A, long long> && is_same_v<B, long>), long long>;
template <class A, class B>
__if_both_long<A, B> max(A a, B b) { return a < b ? b : a; }
template <class A, class B>
__if_both_long<A, B> min(A a, B b) { return b < a ? b : a; }

// GCC works out pow(2, 10) while compiling, so it may be the size of an array.
constexpr double __constant_pow(double base, double exponent) {
  if (!__builtin_is_constant_evaluated() || exponent < 0 || exponent != (int)exponent) return pow(base, exponent);
  return exponent ? base * __constant_pow(base, exponent - 1) : 1;
}

// For a string of numbers.
inline namespace _LIBCPP_ABI_NAMESPACE {
template <class Item>
struct char_traits : __char_traits_base<Item, long long, -1> {
  static int compare(const Item *a, const Item *b, size_t count) {
    auto differing = std::mismatch(a, a + count, b);
    return differing.first == a + count ? 0 : *differing.first < *differing.second ? -1 : 1;
  }
  static size_t length(const Item *items) { return *items == Item() ? 0 : 1 + length(items + 1); }
  static const Item *find(const Item *items, size_t count, const Item &wanted) {
    const Item *found = std::find(items, items + count, wanted);
    return found == items + count ? nullptr : found;
  }
};
}

}  // namespace std

using std::__common_divisor;
using std::__constant_pow;
#define __gcd __common_divisor
