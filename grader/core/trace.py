"""Reads a trace, which is a string with one character for each operation on a numbered stack."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Protocol

from grader.core.protocol import FIRST_PUSH, MAX_STACKS, UNKNOWN_ITEM, pop, push
from grader.core.puzzle import Position

__all__ = ["MAX_ITEMS", "UNKNOWN_ITEM", "Listener", "alphabet", "decode", "operations", "pop", "push"]

MAX_ITEMS = 1000


class Listener(Protocol):
    def restart(self) -> None:
        """The case is being run again from its start."""

    def feed(self, operations: str) -> bool:
        """Take the next piece of trace, and return False to stop the case."""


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
