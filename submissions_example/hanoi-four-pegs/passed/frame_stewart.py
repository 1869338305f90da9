from functools import cache


def three(n, src, buf, dest):
    if n == 0:
        return
    three(n - 1, src, dest, buf)
    dest.push(src.pop())
    three(n - 1, buf, src, dest)


@cache
def best(n):
    """The fewest moves, and how many disks to set aside for that."""
    return min((2 * best(k)[0] + 2 ** (n - k) - 1, k) for k in range(n)) if n else (0, 0)


def solve(n, src, buf1, buf2, dest):
    if n > 0:
        aside = best(n)[1]
        solve(aside, src, buf2, dest, buf1)
        three(n - aside, src, buf2, dest)
        solve(aside, buf1, src, buf2, dest)
