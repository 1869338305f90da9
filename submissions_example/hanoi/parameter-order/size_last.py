def solve(src, buf, dest, n):
    if n > 0:
        solve(src, dest, buf, n - 1)
        dest.push(src.pop())
        solve(buf, src, dest, n - 1)
