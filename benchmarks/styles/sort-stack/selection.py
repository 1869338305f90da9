def solve(n, src, buf, dest):
    wanted = n
    while wanted > 0:
        if len(src) == 0:
            src, buf = buf, src
        item = src.pop()
        if item == wanted:
            dest.push(item)
            wanted -= 1
        else:
            buf.push(item)
