"""A puzzle in the abstract: numbered stacks of the items 1 to n."""

from typing import NamedTuple

Position = tuple[tuple[int, ...], ...]
"""The items on each stack, bottom first."""


class Puzzle(NamedTuple):
    start: Position
    goals: tuple[Position, ...]
    """Any of them will do."""
    ordered: bool
    """Whether an item may only go on a larger one."""
    routes: frozenset[tuple[int, int]]
    """The (from, to) pairs of stacks that a move may take."""
    hand: int = 0
    """How many items may wait in a variable while others move."""

    @property
    def size(self) -> int:
        return sum(map(len, self.start))
