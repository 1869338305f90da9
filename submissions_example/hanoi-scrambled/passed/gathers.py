def solve(n, src, buf, dest):
    stacks = [src, buf, dest]

    def gather(disk, target):
        if disk == 0:
            return
        here = next(stack for stack in stacks if disk in stack)
        if here is not target:
            gather(disk - 1, next(stack for stack in stacks if stack not in (here, target)))
            target.push(here.pop())
        gather(disk - 1, target)

    gather(n, dest)
