def solve(n, src, buf, dest):
    while src:
        while dest and dest.peek() < src.peek():
            buf.push(dest.pop())
        dest.push(src.pop())
        while buf:
            dest.push(buf.pop())
