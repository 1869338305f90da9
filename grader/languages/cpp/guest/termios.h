// There is no terminal, so its settings do nothing.
#pragma once

typedef unsigned tcflag_t;
struct termios {
  tcflag_t c_iflag, c_oflag, c_cflag, c_lflag;
  unsigned char c_cc[32];
};

enum { ISIG = 1, ICANON = 2, ECHO = 8, VTIME = 5, VMIN = 6, TCSANOW = 0, TCSADRAIN = 1, TCSAFLUSH = 2, TCIFLUSH = 0 };

#define tcgetattr(descriptor, settings) (-1)
#define tcsetattr(descriptor, when, settings) (-1)
#define tcflush(descriptor, which) (-1)
