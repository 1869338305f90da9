def solve(n, src, buf, dest):
    if n == 0:
        return
    solve(n, src, dest, buf)
    dest.push(src.pop())
    solve(n - 1, buf, src, dest)
