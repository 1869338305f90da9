"""A puzzle is numbered stacks of the items 1 to n. A case gives it points, and a rubric is a list of cases."""

from typing import NamedTuple

from grader.core import points
from grader.core.words import Cause, Requirement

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


class Case(NamedTuple):
    """One puzzle of n items, and what it is worth."""

    puzzle: Puzzle
    n: int
    target_moves: int
    """The optimum, or else the budget."""
    has_budget: bool
    wants_total: bool
    """Whether the code must also say how many moves it made."""
    solved_points: float
    optimal_points: float
    hidden: bool
    group: tuple[str | int, ...]
    """The key of the entry in `cases` that made it; empty for the top level."""

    @property
    def max_score(self) -> float:
        return points.total((self.solved_points, self.optimal_points))


class Limits(NamedTuple):
    """The defaults. docs/security.md gives the reason for each."""

    fuel: int = 10_000_000_000
    fuel_per_move: int = 200_000
    operations: int = 1_000_000
    operations_per_move: int = 6
    memory_mb: int = 128
    output_kb: int = 100_000
    source_files: int = 200
    source_kb: int = 1_000
    size: int = 24
    moves: int = 2**24
    case_seconds: int = 10
    submission_seconds: int = 25

    @property
    def output_bytes(self) -> int:
        return self.output_kb * 1000


class Rubric(NamedTuple):
    """All that marking needs of an exercise."""

    cases: tuple[Case, ...]
    """The visible ones from small to large, and then the hidden ones."""
    limits: Limits
    requires: dict[Requirement, float]
    """The percentage that is lost by missing each."""
    credit: dict[Cause, float]
    """The percentage that a whole tower on another stack earns."""
