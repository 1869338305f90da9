#include <iostream>
#include <memory>
#include <typeinfo>
using namespace std;
struct Solver { virtual int run(int) = 0; virtual ~Solver() = default; };
struct Recursive : virtual Solver { int run(int n) override { return n ? 2 * run(n - 1) + 1 : 0; } };
struct Formula final : virtual Solver { int run(int n) override { return (1 << n) - 1; } };
int main() {
    int n; cin >> n;
    shared_ptr<Solver> all[] = {make_shared<Recursive>(), make_unique<Formula>()};
    for (auto &s : all)
        cout << (dynamic_cast<Formula *>(s.get()) ? "formula " : "recursion ") << (typeid(*s) == typeid(Recursive)) << ' ' << s->run(n) << endl;
}
