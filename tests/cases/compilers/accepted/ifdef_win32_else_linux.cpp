#include <iostream>
#ifdef _WIN32
#include <windows.h>
#define WAIT(ms) Sleep(ms)
#elif defined(__linux__) || defined(__APPLE__)
#include <unistd.h>
#define WAIT(ms) usleep((ms) * 1000)
#else
#error "Unsupported system"
#endif
int main() {
    int n; std::cin >> n;
    WAIT(1);
    std::cout << __func__ << ": " << (1 << n) - 1 << " moves\n";
}
