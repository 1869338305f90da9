def solve(n, src, buf, dest):
    if n == 0 or src.is_empty:
        return
    solve(n - 1, src, dest, buf)
    dest.push(src.pop())
    solve(n - 1, buf, src, dest)
