def solve(n, src, buf, dest):
    if n == 1:
        return
    solve(n - 1, src, dest, buf)
    dest.push(src.pop())
    solve(n - 1, buf, src, dest)
