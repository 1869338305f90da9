def solve(src, dest):
    while not src.is_empty():
        held = src.pop()
        while not dest.is_empty() and dest.peek() < held:
            src.push(dest.pop())
        if not dest.is_empty():
            dest.push(held)
