def solve(n, source, spare, target):
    if n == 1:
        disk = source.pop()
        target.push(disk)
    else:
        solve(n - 1, source, target, spare)
        solve(1, source, spare, target)
        solve(n - 1, spare, source, target)
