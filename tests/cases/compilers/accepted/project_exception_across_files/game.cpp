#include "game.h"
void play(int n) {
    for (int m = 1;; m++) if (m == (1 << n) - 1) throw Finished{m};
}
