def solve(n, src, buf, dest):
    while len(src) > 1:
        buf.push(src.pop())
    dest.push(src.pop())
    while buf:
        dest.push(buf.pop())
