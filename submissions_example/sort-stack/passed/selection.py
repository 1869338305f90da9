def solve(n, src, buf, dest):
    for wanted in range(n, 0, -1):
        here, there = (src, buf) if wanted in src else (buf, src)
        while here.peek() != wanted:
            there.push(here.pop())
        dest.push(here.pop())
