def show(disk, start, end):
    print("Move disk", disk, "from", start, "to", end)


def hanoi(n, start, end, spare):
    if n != 0:
        hanoi(n - 1, start, spare, end)
        show(n, start, end)
        hanoi(n - 1, spare, end, start)
