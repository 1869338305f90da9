"""An exercise, ready to grade with."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from grader.core import points
from grader.core.puzzle import Case, Limits, Position, Rubric
from grader.core.words import Cause, Requirement, Way
from grader.exercise.answers import Answer
from grader.exercise.calls import Call
from grader.exercise.languages import LANGUAGES, PYTHON, Language, language_of_files

_BYTES_PER_MOVE = 128

Key = tuple[str | int, ...]
"""A place in an exercise file."""


class CourseFile(NamedTuple):
    path: Path
    text: str

    @property
    def name(self) -> str:
        return self.path.name


class Task(NamedTuple):
    """What the student writes. Just one of the first three is set."""

    call: Call | None
    stdin: str | None
    """What is typed into a script."""
    driver: CourseFile | None
    names: tuple[str, ...]
    """What the student's file must define."""
    answer: Answer
    file: str
    provides: tuple[CourseFile, ...]
    fixed_language: Language | None = None
    """None if each submission's files are to say."""

    @property
    def language(self) -> Language:
        return self.fixed_language or PYTHON

    def language_for(self, paths: Iterable[str]) -> Language:
        return self.fixed_language or language_of_files(paths)

    def typed(self, n: int) -> str:
        return (self.stdin or "").replace("{n}", str(n))

    @property
    def subject(self) -> str:
        """What a sentence calls the student's code."""
        return self.call.function if self.call else "The code" if self.driver else "The program"

    @property
    def course_files(self) -> tuple[CourseFile, ...]:
        return (*filter(None, [self.driver]), *self.provides)


class Withheld(NamedTuple):
    """The hidden cases that a students' copy of an exercise leaves out."""

    cases: int
    points: float
    full_marks: float | None
    """With them. Unknown once other sizes have been chosen."""


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    task: Task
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
    requires: dict[Requirement, float]
    credit: dict[Cause, float]
    """These two give percentages."""
    hints: dict[str, str]
    statement: Path | None
    examples: Path
    files: tuple[Path, ...]
    """Its own file, then those that it extends, then its driver and what it provides."""
    settings: dict[str, Any]
    """The file's contents, with `extends` and the command line's options applied."""
    withheld: Withheld | None = None
    encoding: str = ""
    """Of a student's file that is not UTF-8."""
    is_proved: bool = False
    """For a copy that has no examples: whether one showed, when the copy was made, that the course's files work."""

    @property
    def rubric(self) -> Rubric:
        return Rubric(self.cases, self.limits, self.requires, self.credit)

    @property
    def max_score(self) -> float:
        return points.total(case.max_score for case in self.cases)

    @property
    def has_budget(self) -> bool:
        return self.cases[0].has_budget

    @property
    def memory_mb(self) -> int:
        """With room for an answer that is gathered whole before it is given."""
        if self.task.answer.by is Way.STACKS:
            return self.limits.memory_mb
        most_moves = max(case.target_moves for case in self.cases)
        return min(self.limits.memory_mb + most_moves * _BYTES_PER_MOVE // 2**20, max(2048, self.limits.memory_mb))

    @property
    def labels(self) -> tuple[str, ...]:
        return self.task.answer.labels

    @property
    def demonstration(self) -> Case:
        """A visible case just large enough to show the pattern."""
        return min((case for case in self.cases if not case.hidden), key=lambda case: abs(case.n - 3))

    def named(self, position: Position) -> dict[str, tuple[int, ...]]:
        return dict(zip(self.labels, position, strict=True))

    def seems_answered_in(self, text: str) -> bool:
        """A guess from the text alone, for choosing where to look. Only the sandbox parses a student's code."""
        name = next(iter(self.task.names), "")
        languages = [self.task.fixed_language] if self.task.fixed_language else LANGUAGES
        patterns = (each.definition.replace("NAME", name) if name else each.whole_program for each in languages)
        return any(re.search(pattern, text) for pattern in patterns)
