def solve(n, src, buf, dest):
    if n > 0:
        solve(n - 1, src, buf, dest)
        buf.push(src.pop())
        solve(n - 1, dest, buf, src)
        dest.push(buf.pop())
        solve(n - 1, src, buf, dest)
