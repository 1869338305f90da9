def move(n, src, buf, dest):
    if n == 0:
        return
    move(n - 1, src, buf, dest)
    buf.push(src.pop())
    move(n - 1, dest, buf, src)
    dest.push(buf.pop())
    move(n - 1, src, buf, dest)


def solve(n, src, buf, dest):
    buf.push(src.pop())
    src.push(buf.pop())
    move(n, src, buf, dest)
