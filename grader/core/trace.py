"""A trace is a string with one character for each operation on a numbered stack.

Any language can make that, and a string is the one thing that leaves a sandbox quickly.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from grader.core.puzzle import Position

MAX_STACKS = 8
MAX_ITEMS = 1000
UNKNOWN_ITEM = 0
"""Stands for anything that is not one of the puzzle's items."""
FIRST_POP = 32
FIRST_PUSH = FIRST_POP + MAX_STACKS


class Listener(Protocol):
    def feed(self, operations: str) -> bool:
        """Take the next piece of trace, and return False to stop the case."""


def pop(stack: int) -> str:
    return chr(FIRST_POP + stack)


def push(stack: int, item: int) -> str:
    return chr(FIRST_PUSH + MAX_STACKS * item + stack)


def push_codes(stack: int, size: int) -> dict[int, str]:
    """The push of each item onto one stack."""
    first = ord(push(stack, 1))
    codes = range(first, first + MAX_STACKS * size, MAX_STACKS)
    return dict(enumerate(map(chr, codes), 1))


def decode(operation: str) -> tuple[int, int | None]:
    """The stack, and the item pushed or None for a pop."""
    item, stack = divmod(ord(operation) - FIRST_PUSH, MAX_STACKS)
    return stack, (item if item >= 0 else None)


@lru_cache(maxsize=64)
def alphabet(stacks: int, items: int) -> str:
    """Every operation that a trace on such a puzzle may hold. `strip` is the quickest way to find any other."""
    pushes = {push(stack, item) for stack in range(stacks) for item in range(items + 1)}
    return "".join(sorted(pushes.union(map(pop, range(stacks)))))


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
