def carry(a, b):
    b.push(a.pop())


def solve(n, left, middle, right):
    if n == 0:
        return
    solve(n - 1, left, middle, right)
    carry(left, middle)
    solve(n - 1, right, middle, left)
    carry(middle, right)
    solve(n - 1, left, middle, right)
