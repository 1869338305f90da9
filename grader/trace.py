"""A trace is a string with one character for each operation on a numbered stack.

A pop from stack s is code point 32 + s. A push of item i onto stack s is 40 + 8 i + s, where item 0 stands for
anything that is not one of the puzzle's items. Any language can produce that, and a string is the one thing that
crosses the sandbox's boundary quickly.
"""

from collections.abc import Iterator
from functools import lru_cache

from grader.puzzle import Position

MAX_STACKS = 8
MAX_ITEMS = 1000
UNKNOWN_ITEM = 0
_FIRST_POP = 32
_FIRST_PUSH = _FIRST_POP + MAX_STACKS


def pop(stack: int) -> str:
    return chr(_FIRST_POP + stack)


def push(stack: int, item: int) -> str:
    return chr(_FIRST_PUSH + MAX_STACKS * item + stack)


def decode(operation: str) -> tuple[int, int | None]:
    """The stack, and the item pushed or None for a pop."""
    item, stack = divmod(ord(operation) - _FIRST_PUSH, MAX_STACKS)
    return stack, (item if item >= 0 else None)


@lru_cache(maxsize=64)
def alphabet(stacks: int, items: int) -> frozenset[str]:
    """Every operation that a trace on such a puzzle may hold."""
    pushes = {push(stack, item) for stack in range(stacks) for item in range(items + 1)}
    return frozenset(pushes.union(map(pop, range(stacks))))


def operations(trace: str, start: Position) -> Iterator[tuple[bool, int, int]]:
    """Each operation as (is a push, stack, item), with the item that a pop took filled in."""
    stacks = [list(stack) for stack in start]
    meanings = {operation: decode(operation) for operation in set(trace)}
    for stack, item in map(meanings.__getitem__, trace):
        if item is None:
            yield False, stack, stacks[stack].pop() if stacks[stack] else UNKNOWN_ITEM
        else:
            stacks[stack].append(item)
            yield True, stack, item
