def legal_move(a, b):
    if len(a) == 0:
        a.push(b.pop())
    elif len(b) == 0 or a.peek() < b.peek():
        b.push(a.pop())
    else:
        a.push(b.pop())


def solve(n, src, buf, dest):
    if n % 2 == 0:
        buf, dest = dest, buf
    total = 2**n - 1
    for step in range(1, total + 1):
        if step % 3 == 1:
            legal_move(src, dest)
        elif step % 3 == 2:
            legal_move(src, buf)
        else:
            legal_move(buf, dest)
