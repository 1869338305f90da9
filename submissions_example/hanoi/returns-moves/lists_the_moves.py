def solve(n, src, buf, dest):
    if n == 0:
        return []
    return solve(n - 1, src, dest, buf) + [(src.name, dest.name)] + solve(n - 1, buf, src, dest)
