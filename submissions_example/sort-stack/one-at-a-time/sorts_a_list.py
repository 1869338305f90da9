def solve(n, src, buf, dest):
    for item in sorted([src.pop() for _ in range(n)], reverse=True):
        dest.push(item)
