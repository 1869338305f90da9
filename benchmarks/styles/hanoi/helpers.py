def move_disk(start, end):
    top = start.pop()
    end.push(top)


def move_tower(height, start, end, via):
    if height >= 1:
        rest = height - 1
        move_tower(rest, start, via, end)
        move_disk(start, end)
        move_tower(rest, via, end, start)


def solve(n, src, buf, dest):
    move_tower(n, src, dest, buf)
