#include <iostream>
#include <optional>
#include <variant>
#include <string_view>
#include <tuple>
using namespace std;
optional<pair<int, int>> step(int m, int n) {
    if (m >= 1 << n) return nullopt;
    return pair{(m & m - 1) % 3, ((m | m - 1) + 1) % 3};
}
int main() {
    int n; cin >> n;
    constexpr auto names = "ABC"sv;
    for (int m = 1; auto s = step(m, n); m++) {
        auto [a, b] = s.value();
        [&] { cout << names[a] << names[b] << '\n'; }();
    }
    variant<int, string> r = "done"s;
    visit([](auto &x) { cout << x << '\n'; }, r);
}
