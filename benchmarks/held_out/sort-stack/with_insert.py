def make_room(item, pile, spare):
    while not pile.is_empty() and pile.peek() < item:
        spare.push(pile.pop())


def solve(n, src, buf, dest):
    for _ in range(n):
        make_room(src.peek(), dest, buf)
        dest.push(src.pop())
        while not buf.is_empty():
            dest.push(buf.pop())
