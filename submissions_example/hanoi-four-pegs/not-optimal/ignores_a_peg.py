def three(n, src, buf, dest):
    if n == 0:
        return
    three(n - 1, src, dest, buf)
    dest.push(src.pop())
    three(n - 1, buf, src, dest)


def solve(n, src, buf1, buf2, dest):
    three(n, src, buf1, dest)
