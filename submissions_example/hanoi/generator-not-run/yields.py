def solve(n, src, buf, dest):
    if n > 0:
        yield from solve(n - 1, src, dest, buf)
        dest.push(src.pop())
        yield n
        yield from solve(n - 1, buf, src, dest)
