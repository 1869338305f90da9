def plan(n, start, spare, end):
    if n <= 0:
        return []
    moves = plan(n - 1, start, end, spare)
    moves.append((start, end))
    moves += plan(n - 1, spare, start, end)
    return moves


def solve(n, src, buf, dest):
    for giver, taker in plan(n, src, buf, dest):
        disk = giver.pop()
        taker.push(disk)
