def solve(src, dest):
    items = sorted(src.pop() for _ in range(len(src)))
    while items:
        dest.push(items.pop())
