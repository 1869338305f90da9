"""The Hanoi exercise as the peers run it: in the student's own process, on stacks that record and check each step."""


class Stack:
    def __init__(self, name, disks, log):
        self.name, self.disks, self.log = name, disks, log

    def push(self, disk):
        if self.disks and self.disks[-1] < disk:
            raise ValueError(f"disk {disk} was put on a smaller disk")
        self.disks.append(disk)
        self.log.append(("push", self.name, disk))

    def pop(self):
        disk = self.disks.pop()
        self.log.append(("pop", self.name, disk))
        return disk


def solves(solve, n):
    log = []
    src, buf, dest = Stack("src", list(range(n, 0, -1)), log), Stack("buf", [], log), Stack("dest", [], log)
    solve(n, src, buf, dest)
    return dest.disks == list(range(n, 0, -1)) and len(log) == 2 * (2**n - 1)
