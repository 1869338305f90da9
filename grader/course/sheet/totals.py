"""Notices when an instructor's own sheet hints that a column is out of some other total than the exercise."""

import re
from collections.abc import Iterator
from decimal import Decimal

from grader.course import names
from grader.course.sheet.form import Grid, Row

_NUMBER = r"\d+(?:[.,]\d+)?"
_NO_TOTAL = re.compile(r"(?i)\b20[2-4]\d\b(?:[-/]\d+)*|\d+[./-]\d+[./-]\d+|\bdue:? *\d+[./-]\d+|\d+ of \d\b|\d+:\d\d")
_BEFORE_TOTAL = re.compile(r"(?i)(?:[/(\[]|(?<![a-z])(?:of|max\w*|sur|sobre|von|0 *(?:-|to)))[ _.:=]*$")
_AFTER_TOTAL = re.compile(r"(?i) *(?:%|(?:p|pts?|points?|marks?|pun[kt]\w*|pkt|pontos|max)\b)")
_LABEL = re.compile(
    r"(?:(?:max\w*|out|of|possible|points?|pts?|marks?|total|worth|score|grade|available|full|perfect|weight|value"
    r"|sur|sobre|von|bareme|punkt\w*|puntos|puntuacion|pontos|nota|note|posibles?|erreichbar\w*) ?)+"
)
_COLUMN = re.compile(r"max(imum)?(grade|points|score|marks?)?|pointspossible|possible(points)?|outof")


def is_total_column(heading: str) -> bool:
    return bool(_COLUMN.fullmatch(heading))


def is_total_row(grid: Grid, row: Row) -> bool:
    """Max Müller is a student, and so is a Mark, or a Max who has no grade yet."""
    label = " ".join(names.words(" ".join(cell for cell in row.cells[: grid.column] if not _is_number(cell))))
    return label != "mark" and bool(_LABEL.fullmatch(label) and row.cell(grid.column))


def require_no_other(grid: Grid, students: list[Row]) -> None:
    for row, text, is_title in _texts(grid, students):
        for total in _totals(text, is_title):
            if Decimal(total.replace(",", ".")) != Decimal(str(grid.exercise_points)):
                raise grid.fault(
                    row,
                    f"this suggests that the column is out of {total}, and the exercise is out of "
                    f"{grid.exercise_points}; say which with --points",
                )


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,]*", cell.strip()))


def _texts(grid: Grid, students: list[Row]) -> Iterator[tuple[Row, str, bool]]:
    """Whatever might state the total, with its row, and whether it is about this column alone."""
    column = grid.column
    yield grid.header, grid.title, True
    yield grid.header, grid.formats, False
    lines = {row.line for row in students}
    first = min(lines, default=0)
    for row in [*grid.above, *grid.body]:
        cell, filled = row.cell(column), [cell for cell in row.cells if cell.strip()]
        if _is_number(cell):
            if row.line < first or (row.line not in lines and is_total_row(grid, row)):
                yield row, f"/{cell}", False
        elif row.line < first and len(filled) == 1 and not cell:
            yield row, re.sub(r"\d/\d+|\(\d+\)", "", filled[0]), False
        elif row.line not in lines or re.fullmatch(rf"{_NUMBER} *(/|out of) *{_NUMBER}", cell):
            yield row, cell, row.line < first
    for place, heading in enumerate(grid.headings):
        if is_total_column(heading.replace(names.squeezed(grid.title), "")):
            yield from ((row, f"/{row.cell(place)}", False) for row in students)


def _totals(text: str, is_title: bool) -> Iterator[str]:
    """In a title, in any language, a number is a total unless it numbers the work, as in Lab 12 or CS101."""
    text = _NO_TOTAL.sub("", text[:300])
    for m in re.finditer(_NUMBER, text):
        before = text[: m.start()]
        words = names.words(before)
        is_bracketed = bool(re.search(r"[(\[<][^)\]>]*$", before))
        numbers_the_work = (
            before[-1:].isalpha() or before.endswith("#") or not words or names.is_about_the_work(words[-1])
        )
        numbers_the_work |= len(words) == 1 and not is_bracketed
        is_stated = _BEFORE_TOTAL.search(before) or _AFTER_TOTAL.match(text, m.end())
        is_implied = is_title and not numbers_the_work and len(m[0]) > 1
        if (is_stated or is_implied) and m[0] != "0":
            yield m[0]
