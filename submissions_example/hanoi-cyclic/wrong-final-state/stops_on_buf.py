def solve(n, src, buf, dest):
    buf.push(src.pop())
