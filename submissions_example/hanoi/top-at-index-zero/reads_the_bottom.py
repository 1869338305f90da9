def solve(n, src, buf, dest):
    if n == 0:
        return
    solve(n - 1, src, dest, buf)
    dest.push(src[0])
    src.pop()
    solve(n - 1, buf, src, dest)
