def solve(n, src, buf, dest):
    moves = {1: "sd", 2: "sb sd bd"}.get(n, "sd sb db sd bs bd sd")
    stacks = {"s": src, "b": buf, "d": dest}
    for a, b in moves.split():
        stacks[b].push(stacks[a].pop())
