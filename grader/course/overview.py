"""The class at a glance: grades.csv, files.csv and index.html."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from statistics import fmean, median
from typing import NamedTuple

from grader.common.text import printable
from grader.core import points
from grader.course import names
from grader.course.marking import Mark
from grader.course.members import Member
from grader.exercise.model import Exercise
from grader.formats import html
from grader.submission.tree import Folder, Node

_BANDS = 10
# Where a cell begins, or would begin in an Excel that splits on semicolons.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')
_GRADES = ("student", "id", "status", "score", "max_score", "code", "cause", "headline", "late", "report")


class Result(NamedTuple):
    member: Member
    mark: Mark
    score: float | None
    """After any adjustment."""
    report: str
    """Empty where there is none."""
    page: str


class Notice(NamedTuple):
    title: str
    items: list[str]
    step: str = ""
    """What the instructor should do next."""


class Fate(NamedTuple):
    node: Node
    member: Member | None
    what: str


def grades_csv(exercise: Exercise, results: list[Result]) -> bytes:
    rows = (
        (
            *(member.name, member.id, mark.status, score, exercise.max_score, mark.code, mark.cause, mark.headline),
            *("late" * member.late, report, member.group, mark.score, member.adjustment and member.adjustment.comment),
        )
        for member, mark, score, report, _ in results
    )
    return _csv((*_GRADES, "group", "graded_score", "comment"), rows)


def adjusted_in(grades: bytes) -> list[str]:
    """The students whom an earlier grades.csv shows as adjusted."""
    rows = csv.DictReader(io.StringIO(grades.decode("utf-8-sig", "replace")))
    return [
        row["student"] for row in rows if row.get("comment") or row.get("graded_score", row["score"]) != row["score"]
    ]


def files_csv(fates: list[Fate]) -> bytes:
    rows = (
        (node.path + "/" * isinstance(node, Folder), *((member.name, member.id) if member else ("", "")), what)
        for node, member, what in fates
    )
    return _csv(("file", "student", "id", "fate"), sorted(rows, key=lambda row: (names.order(row[0]), row)))


def _csv(header: tuple[str, ...], rows: Iterable[tuple[object, ...]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_FORMULA.sub(r"\1'", printable(c)) if type(c) is str else c for c in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses a legacy code page.


def index_html(
    exercise: Exercise, results: list[Result], origin: str, needs: list[Notice], notes: list[Notice]
) -> bytes:
    scores = [result.score for result in results if result.score is not None]
    counts = Counter(
        int(points.scaled(score, exercise.max_score, 100)) // _BANDS if score < exercise.max_score else -1
        for score in scores
    )
    counts[_BANDS - 1] += counts.pop(_BANDS, 0)  # Just short of full marks, but rounded up to them.
    bands = [
        ("100%", counts[-1]),
        *((f"{10 * band}-{10 * band + 9}%", counts[band]) for band in reversed(range(_BANDS))),
    ]
    mistakes: dict[str, list[Result]] = {}
    for result in results:
        if result.mark.mistake:
            mistakes.setdefault(result.mark.mistake, []).append(result)
    return html.page(
        "course",
        exercise=exercise,
        rows=results,
        statuses=Counter(result.mark.status for result in results).most_common(),
        averages=(points.rounded(fmean(scores)), points.rounded(median(scores))) if scores else None,
        bands=bands,
        tallest=max(1, *(count for _, count in bands)),
        mistakes=sorted(mistakes.items(), key=lambda group: (-len(group[1]), group[0])),
        origin=origin,
        needs=needs,
        notes=notes,
        data={"plain": names.PLAIN_LETTERS},
    ).encode()
