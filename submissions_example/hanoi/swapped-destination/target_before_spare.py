def solve(n, a, c, b):
    if n > 0:
        solve(n - 1, a, b, c)
        c.push(a.pop())
        solve(n - 1, b, c, a)
