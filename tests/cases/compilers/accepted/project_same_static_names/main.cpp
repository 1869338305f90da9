#include "shared.h"
static int helper() { int n; std::cin >> n; return n; }
namespace { const char *label = "Total "; }
int main() {
    solve(helper());
    std::cout << label << counter << '\n';
}
