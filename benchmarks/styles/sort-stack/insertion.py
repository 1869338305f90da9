def solve(n, src, buf, dest):
    while len(src) > 0:
        while len(dest) > 0 and dest.peek() < src.peek():
            buf.push(dest.pop())
        dest.push(src.pop())
        while len(buf) > 0:
            dest.push(buf.pop())
