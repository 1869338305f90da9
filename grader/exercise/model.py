"""An exercise, ready to grade with."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from grader.model import points
from grader.model.puzzle import Position, Puzzle

Key = tuple[str | int, ...]
"""A place in an exercise file."""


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


class Call(NamedTuple):
    function: str
    arguments: tuple[int | None, ...]
    """The number of the stack at each place, or None for n."""

    def spelt(self, stacks: tuple[str, ...]) -> str:
        return f"{self.function}({', '.join('n' if index is None else stacks[index] for index in self.arguments)})"


class Case(NamedTuple):
    puzzle: Puzzle
    n: int
    target_moves: int
    """The optimum, or else the budget."""
    has_budget: bool
    solved_points: float
    optimal_points: float
    hidden: bool
    group: Key
    """The key of the entry in `cases` that made it; empty for the top level."""

    @property
    def max_score(self) -> float:
        return points.total((self.solved_points, self.optimal_points))


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    call: Call
    stacks: tuple[str, ...]
    item: str
    """What the things on the stacks are called, such as "disk"."""
    cases: tuple[Case, ...]
    """The visible ones by size, then the hidden ones."""
    samples: tuple[Case, ...]
    """Small cases that are worth nothing. Feedback tests its guesses on them, whichever sizes are graded."""
    usual_case: Callable[[int], Case | None] = field(compare=False, repr=False)
    """The case that the top level of the file makes for a size, graded or not."""
    limits: Limits
    hints: dict[str, str]
    statement: Path | None
    examples: Path
    files: tuple[Path, ...]
    """Its own file, then those that it extends."""
    settings: dict[str, Any]
    """The file's contents, with `extends` and the command line's options applied."""

    @property
    def max_score(self) -> float:
        return points.total(case.max_score for case in self.cases)

    @property
    def has_budget(self) -> bool:
        return self.cases[0].has_budget

    @property
    def signature(self) -> str:
        return self.call.spelt(self.stacks)

    def named(self, position: Position) -> dict[str, tuple[int, ...]]:
        return dict(zip(self.stacks, position, strict=True))

    def seems_answered_in(self, text: str) -> bool:
        """A guess from the text alone, for choosing where to look. Only the sandbox parses a student's code."""
        return re.search(rf"\bdef\s+{self.call.function}\b", text) is not None
