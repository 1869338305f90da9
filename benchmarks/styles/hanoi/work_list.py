def solve(n, src, buf, dest):
    todo = [(n, src, buf, dest)]
    while len(todo) > 0:
        size, a, b, c = todo.pop()
        if size == 1:
            c.push(a.pop())
        else:
            todo.append((size - 1, b, a, c))
            todo.append((1, a, b, c))
            todo.append((size - 1, a, c, b))
