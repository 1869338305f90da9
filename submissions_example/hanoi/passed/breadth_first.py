from collections import deque


def solve(n, src, buf, dest):
    stacks = [src, buf, dest]
    start = tuple(tuple(stack) for stack in stacks)
    goal = ((), (), start[0])
    came_from = {start: None}
    queue = deque([start])
    while goal not in came_from:
        state = queue.popleft()
        for a in range(3):
            for b in range(3):
                if a != b and state[a] and (not state[b] or state[a][-1] < state[b][-1]):
                    piles = list(state)
                    piles[a], piles[b] = state[a][:-1], state[b] + state[a][-1:]
                    if tuple(piles) not in came_from:
                        came_from[tuple(piles)] = (state, a, b)
                        queue.append(tuple(piles))
    path = []
    while came_from[goal]:
        goal, a, b = came_from[goal]
        path.append((a, b))
    for a, b in reversed(path):
        stacks[b].push(stacks[a].pop())
