def solve(n, src, buf, dest):
    pegs = [src, buf, dest]

    def shift(k, here, there, other):
        if k < 1:
            return
        shift(k - 1, here, other, there)
        disk = pegs[here].pop()
        pegs[there].push(disk)
        shift(k - 1, other, there, here)

    shift(n, 0, 2, 1)
