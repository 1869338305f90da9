#include <iostream>
#include <array>
template <int N> struct Moves { enum { value = 2 * Moves<N - 1>::value + 1 }; };
template <> struct Moves<0> { enum { value = 0 }; };
template <class... T> void print(T... x) { ((std::cout << x << ' '), ...) << '\n'; }
template <size_t... I> constexpr auto table(std::index_sequence<I...>) {
    return std::array<int, sizeof...(I)>{Moves<I>::value...};
}
int main() {
    static_assert(Moves<10>::value == 1'023);
    int n; std::cin >> n;
    print(n, "disks", table(std::make_index_sequence<12>())[n], "moves");
}
