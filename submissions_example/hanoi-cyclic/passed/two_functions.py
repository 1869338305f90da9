def one_step(n, a, b, c):
    """From a to b, where the circle runs a, b, c."""
    if n > 0:
        solve(n - 1, a, b, c)
        b.push(a.pop())
        solve(n - 1, c, a, b)


def solve(n, a, b, c):
    if n > 0:
        solve(n - 1, a, b, c)
        b.push(a.pop())
        one_step(n - 1, c, a, b)
        c.push(b.pop())
        solve(n - 1, a, b, c)
