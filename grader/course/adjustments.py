"""The instructor's own word on some students' scores, from `--adjust`."""

import re
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.common.text import printable, shorten
from grader.core import points
from grader.course.names import squeezed
from grader.course.sheet.form import Row
from grader.course.sheet.tables import open_tables

_HEADER_WITHIN = 30
_LONGEST_COMMENT = 5000
_COLUMNS = ("student", "score", "change", "comment")


class Adjustment(NamedTuple):
    place: str
    """Its file and line."""
    student: str
    score: float | None
    change: float | None
    comment: str

    def applied_to(self, graded: float | None) -> float | None:
        """None where it leaves the score as it is."""
        return self.score if self.change is None or graded is None else points.total((graded, self.change))

    def fault(self, advice: str) -> UsageError:
        return UsageError(printable(f"{self.place}: {advice}"))

    def checked(self, graded: float | None, maximum: float) -> float | None:
        """The student's final score."""
        if self.change is not None and graded is None:
            raise self.fault(f"{self.student} has no score to change; give a `score`")
        score = self.applied_to(graded)
        if score is not None and not 0 <= score <= maximum:
            raise self.fault(f"this gives {self.student} {score}, and scores go from 0 to {maximum}")
        return graded if score is None else score


def read_adjustments(path: Path, maximum: float) -> list[Adjustment]:
    for table in open_tables(path):
        for header in table.top(_HEADER_WITHIN):
            headings = [squeezed(cell).removesuffix("s") for cell in header.cells]
            if "student" in headings and len(set(headings) & set(_COLUMNS)) > 1:
                if odd := [cell for cell, name in zip(header.cells, headings, strict=True) if _is_odd(name, headings)]:
                    raise UsageError(f"{path}, line {header.line}: the column {odd[0]!r} is unknown, or there twice")
                rows = [row for row in table.rows() if row.line > header.line and any(map(str.strip, row.cells))]
                return [_adjustment(f"{path}, line {row.line}", headings, row, maximum) for row in rows]
    raise UsageError(f"{path} needs a header with `student`, then `score` or `change`, and `comment` if you wish")


def _is_odd(heading: str, headings: list[str]) -> bool:
    """A misspelt column must not be passed over."""
    return bool(heading) and (heading not in _COLUMNS or headings.count(heading) > 1)


def _adjustment(place: str, headings: list[str], row: Row, maximum: float) -> Adjustment:
    student, score, change, comment = (row.cell(headings.index(name)) if name in headings else "" for name in _COLUMNS)
    adjustment = Adjustment(place, student, None, None, printable(shorten(" ".join(comment.split()), _LONGEST_COMMENT)))
    if any(map(str.strip, row.cells[len(headings) :])):
        raise adjustment.fault("this row has more cells than the header; put quotes around text that has a comma")
    if not student or (score and change) or not (score or change or comment):
        raise adjustment.fault("give a student, and either a score or a change")
    if not (written := (score or change).replace("\u2212", "-")):
        return adjustment
    if not re.fullmatch(r"[+-]?(\d{1,9}([.,]\d\d?0*)?|[.,]\d\d?)", written) or re.search(r"[.,]\d{3}$", written):
        raise adjustment.fault(f"{written!r} is not clearly a number of points; write it like 85 or -2.5")
    number = points.rounded(Decimal(written.replace(",", ".")))
    if change:
        return adjustment._replace(change=number)
    adjustment = adjustment._replace(score=number)
    adjustment.checked(None, maximum)
    return adjustment
