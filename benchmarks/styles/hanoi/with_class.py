class Game:
    def __init__(self, left, middle, right):
        self.pegs = [left, middle, right]

    def move(self, i, j):
        self.pegs[j].push(self.pegs[i].pop())

    def play(self, count, i, j):
        if count < 1:
            return
        other = 3 - i - j
        self.play(count - 1, i, other)
        self.move(i, j)
        self.play(count - 1, other, j)


def solve(n, src, buf, dest):
    game = Game(src, buf, dest)
    game.play(n, 0, 2)
