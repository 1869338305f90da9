def steps(count, left, middle, right):
    if count > 0:
        yield from steps(count - 1, left, right, middle)
        yield left, right
        yield from steps(count - 1, middle, left, right)


def solve(n, src, buf, dest):
    for a, b in steps(n, src, buf, dest):
        b.push(a.pop())
