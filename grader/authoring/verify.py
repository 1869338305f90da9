"""Proves an exercise sound on small sizes, and grades its example submissions."""

from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import GraderError, UsageError
from grader.core import shortest
from grader.core.report import Report, Status
from grader.core.words import Cause, Code, Requirement
from grader.exercise.document import Document
from grader.exercise.languages import is_header
from grader.exercise.model import Exercise
from grader.grading.grade import check, grade
from grader.submission.model import Submission
from grader.submission.tree import is_ignored, is_source

_MOST_POSITIONS = 70_000  # Ten disks on three stacks, or eight on four.


class Example(NamedTuple):
    path: Path
    expected: str
    report: Report

    @property
    def outcome(self) -> list[str]:
        """Each folder name that would be right for it."""
        headline = self.report.headline
        return [
            str(word) for word in (self.report.status, headline and headline.code, headline and headline.cause) if word
        ]

    @property
    def is_as_expected(self) -> bool:
        return self.expected in self.outcome


def prove(document: Document, exercise: Exercise) -> list[int]:
    """Search every case that is small enough, and return their sizes. A mistake in the file is a UsageError."""
    if exercise.statement and not exercise.statement.is_file():
        raise document.fault(("statement",), f"there is no file {exercise.statement}; write it, or correct the path")
    if exercise.requires.get(Requirement.RECURSION) and exercise.requires.get(Requirement.NO_RECURSION):
        raise document.fault(("requires",), "nothing can meet both `recursion` and `no-recursion`; keep one")
    if exercise.task.course_files:
        _try_course_files(exercise)
    proved: set[int] = set()
    for case in sorted({*exercise.samples, *exercise.cases}, key=lambda case: (case.n, str(case.group))):
        try:
            fewest = shortest.searched_distance(case.puzzle, case.puzzle.start, _MOST_POSITIONS)
        except shortest.TooLarge:
            break
        if fewest == inf:
            raise document.unreachable(case.group, case.n)
        if fewest > case.target_moves or (fewest < case.target_moves and not exercise.has_budget):
            key = document.key_for(case.group, "budget" if exercise.has_budget else "optimum")
            raise document.fault(
                key, f"it gives {case.target_moves} for n = {case.n}, but the fewest moves are {fewest}; correct it"
            )
        proved.add(case.n)
    return sorted(proved)


def _try_course_files(exercise: Exercise) -> None:
    """They are loaded before a student's code is, so an empty submission will do."""
    task = exercise.task
    text = "".join(f'#include "{each.name}"\n' for each in task.provides if is_header(each.name))
    headline = grade(Submission(task.file, {task.file: text}), exercise).headline
    if headline and headline.code in (Code.EXERCISE_ERROR, Code.GRADER_ERROR):
        raise UsageError(headline.message)


def grade_examples(exercise: Exercise, folder: Path) -> Iterator[Example]:
    """Each subfolder is named after the status, or the headline's code or cause, of the submissions in it."""
    for outcome in sorted(path for path in folder.iterdir() if not is_ignored(path.name)):
        if not outcome.is_dir() and not is_source(outcome.name):
            continue
        if outcome.name not in {*Status, *Code, *Cause}:
            raise UsageError(
                f"{outcome} is not a folder named after an outcome; use passed, or a code or cause such as not-optimal"
            )
        for path in sorted(outcome.iterdir()):
            if not is_ignored(path.name) and (path.is_dir() or is_source(path.name)):
                report = check(path, exercise)
                if (
                    report.headline
                    and report.status is Status.GRADER_ERROR
                    and outcome.name not in report.headline.code
                ):
                    raise GraderError(f"{path}: {report.headline.message}")
                yield Example(path, outcome.name, report)
