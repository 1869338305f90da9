def one_step(n, here, near, far):
    if n == 0:
        return
    two_steps(n - 1, here, near, far)
    near.push(here.pop())
    two_steps(n - 1, far, here, near)


def two_steps(n, here, near, far):
    if n == 0:
        return
    two_steps(n - 1, here, near, far)
    near.push(here.pop())
    one_step(n - 1, far, here, near)
    far.push(near.pop())
    two_steps(n - 1, here, near, far)


def solve(n, src, buf, dest):
    two_steps(n, src, buf, dest)
