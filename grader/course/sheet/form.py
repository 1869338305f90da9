"""A sheet as it was found, and what its site makes of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from grader.common.errors import UsageError
from grader.course.names import squeezed

PERCENTAGE = re.compile(r"(?i)%|\bp[eo]u?r ?cent|\bpct\b|\bpro[cz]ent|百分比")


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column].strip() if column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    path: Path
    above: list[Row]
    header: Row
    body: list[Row]
    """Without empty rows."""
    column: int
    """The one to fill."""
    points: Decimal | None
    """From `--points`."""
    exercise_points: float
    formats: str
    """What a workbook's formats and validation say of the column, such as 0% or /20."""

    @property
    def title(self) -> str:
        return self.header.cell(self.column)

    @cached_property
    def headings(self) -> list[str]:
        return [squeezed(cell) for cell in self.header.cells]

    def find(self, heading: str) -> int | None:
        return self.headings.index(heading) if heading in self.headings else None

    def is_mostly_distinct(self, column: int, rows: list[Row]) -> bool:
        return 2 * len({row.cell(column) for row in rows} - {""}) > len(rows)

    def fault(self, row: Row, advice: str) -> UsageError:
        return UsageError(f"{self.path}, line {row.line}: {advice}")

    def letters(self) -> UsageError:
        advice = f"{self.title!r} is a column of letters or words, not of points; make it one of points, and save again"
        return self.fault(self.header, advice)

    def maximum(self, row: Row, stated: str, lone_mark: Literal["decimal", "thousands", ""] = "") -> Decimal:
        """`--points`, or else what a site states. `lone_mark` is what that site means by the comma of 1,000."""
        if self.points:
            return self.points
        if not stated:
            raise self.fault(row, f"the sheet does not say what {self.title!r} is worth; say it with --points")
        m = re.fullmatch(
            r"(\d{1,3}(?:[., \xa0\u202f']\d{3})+(?=[.,])|\d{1,3}(?:[ \xa0]\d{3})+|\d{1,9})(?:[.,](\d+))?", stated
        )
        whole, fraction = (re.sub(r"\D", "", m[1]), m[2] or "") if m else ("", "")
        is_ambiguous = len(fraction) == 3 and len(whole) <= 3 and lone_mark != "decimal"
        if is_ambiguous and lone_mark == "thousands" and fraction.endswith("0"):  # As a fraction it would be shorter.
            whole, fraction = whole + fraction, ""
        elif is_ambiguous or not m:
            raise self.fault(row, f"the column's points, {stated!r}, are not clearly a number; say them with --points")
        if not (number := Decimal(f"{whole}.{fraction or 0}")):
            raise self.fault(row, "the column is worth 0 points; give it some on the course site, or give --points")
        return number


def _never(row: Row) -> bool:
    return False


class Form(NamedTuple):
    """All numbers but the maximum are columns."""

    rows: list[Row]
    """The students'."""
    ids: tuple[int, ...]
    names: tuple[int, ...]
    """A full name, or the given name and then the family name."""
    maximum: Decimal | None
    """None for the exercise's own points."""
    own_id: int | None = None
    """Holds the id that is in the site's downloads."""
    own_id_prefix: str = ""
    """A pattern for what the sheet puts before that id."""
    groups: tuple[int, ...] = ()
    stated: str = ""
    """The maximum as the sheet writes it."""
    unit: str = ""
    caution: str = ""
    """Something to check before the upload."""
    upload: tuple[int, ...] | None = None
    """What the site's import needs. None keeps the sheet whole."""
    uploads_lines_above: bool = False
    is_late: Callable[[Row], bool] = _never
    is_locked: Callable[[Row], bool] = _never
    is_ungraded: Callable[[str], bool] = "-".__eq__
    """Whether a cell holds the site's own mark for "not graded yet"."""
