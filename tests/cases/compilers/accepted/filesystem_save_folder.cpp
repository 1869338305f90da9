#include <filesystem>
#include <fstream>
#include <iostream>
namespace fs = std::filesystem;
int main() {
    int n; std::cin >> n;
    fs::create_directories("saves");
    fs::path p = fs::path("saves") / "game.txt";
    { std::ofstream f(p); f << (1 << n) - 1; }
    if (fs::exists(p)) std::cout << "saved " << p.filename() << '\n';
    std::cout << std::ifstream(p).rdbuf() << " moves\n";
    fs::remove_all("saves");
}
