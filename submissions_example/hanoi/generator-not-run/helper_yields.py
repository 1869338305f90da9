def moves(n, src, buf, dest):
    if n > 0:
        yield from moves(n - 1, src, dest, buf)
        yield dest.push(src.pop())
        yield from moves(n - 1, buf, src, dest)


def solve(n, src, buf, dest):
    moves(n, src, buf, dest)
