def gather(lines, k, a, c, b):
    if k >= 1:
        gather(lines, k - 1, a, b, c)
        lines.append(f"Move disk {k} from {a} to {c}")
        gather(lines, k - 1, b, c, a)


def hanoi(n, first, last, spare):
    lines = []
    gather(lines, n, first, last, spare)
    for line in lines:
        print(line)
