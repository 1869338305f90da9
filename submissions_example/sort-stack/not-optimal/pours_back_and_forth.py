def solve(n, src, buf, dest):
    for wanted in range(n, 0, -1):
        while src:
            buf.push(src.pop())
        while buf:
            (dest if buf.peek() == wanted else src).push(buf.pop())
