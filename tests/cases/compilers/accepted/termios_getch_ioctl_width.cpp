#include <iostream>
#include <termios.h>
#include <unistd.h>
#include <sys/ioctl.h>
using namespace std;
int getch() {
    termios old{}, raw;
    tcgetattr(0, &old); raw = old;
    raw.c_lflag &= ~(ICANON | ECHO);
    tcsetattr(0, TCSANOW, &raw);
    int c = getchar();
    tcsetattr(0, TCSANOW, &old);
    return c;
}
int main() {
    int n; cin >> n;
    winsize w{};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &w);
    cout << (1 << n) - 1 << " moves. Press a key\n";
    getch();
}
