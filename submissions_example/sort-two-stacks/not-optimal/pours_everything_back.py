def solve(src, dest):
    for wanted in range(len(src), 0, -1):
        for _ in range(2):
            for _ in range(wanted):
                dest.push(src.pop())
            for _ in range(wanted):
                src.push(dest.pop())
        above = 0
        while src.peek() != wanted:
            dest.push(src.pop())
            above += 1
        held = src.pop()
        for _ in range(above):
            src.push(dest.pop())
        dest.push(held)
