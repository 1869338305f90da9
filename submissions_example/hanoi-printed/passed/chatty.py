def hanoi(n, source, target, spare):
    print("-- solving for", n)
    if n > 1:
        hanoi(n - 1, source, spare, target)
    print("move disk", n, "from", source, "to", target + ".")
    if n > 1:
        hanoi(n - 1, spare, target, source)


hanoi(3, "A", "C", "B")
