def solve(n, src, buf, dest):
    while src:
        dest.push(src.pop())
