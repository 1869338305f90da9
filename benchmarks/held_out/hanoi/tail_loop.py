def solve(n, src, buf, dest):
    while n > 0:
        solve(n - 1, src, dest, buf)
        top = src.pop()
        dest.push(top)
        src, buf = buf, src
        n -= 1
