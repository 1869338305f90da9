"""Puts scores in a sheet's column, on its scale, and leaves alone whatever is not the grader's to change."""

import re
from collections import Counter
from decimal import Decimal
from typing import NamedTuple

from grader.common.text import printable, shorten
from grader.core import points
from grader.course.gradebook.reading import NUMBER, Sheet
from grader.course.sheet.form import Row


class Filled(NamedTuple):
    content: bytes
    cells: int
    differing: list[str]
    """Students whose number was kept, though the score is another."""
    protected: list[str]
    """Students whose cell is never overwritten."""


def file_name(sheet: Sheet) -> str:
    return "gradebook.csv" if sheet.form.upload else f"gradebook{sheet.table.suffix}"


def describe_scale(sheet: Sheet) -> str:
    return f"out of {points.rounded(sheet.form.maximum or sheet.grid.exercise_points)}{sheet.form.unit}"


def fill(sheet: Sheet, scores: list[tuple[Row, float]], *, replace: bool) -> Filled:
    table, grid, _, form, _ = sheet
    mark = _decimal_mark(sheet)
    grades: dict[int, str] = {}
    differing, protected = [], []
    for row, score in sorted(scores, key=lambda pair: pair[0].line):
        score = points.scaled(score, grid.exercise_points, form.maximum) if form.maximum else score
        grade, cell = str(score).replace(".", mark) + form.unit, row.cell(grid.column)
        is_empty = not cell or form.is_ungraded(cell)
        kept = printable(f"{sheet.label(row)} has {shorten(cell, 40)}, and earned {grade}")
        if table.is_fixed(row.line, grid.column) or form.is_locked(row):
            protected.append(f"{sheet.label(row)} has a formula or a locked cell, and earned {grade}")
        elif not (is_empty or NUMBER.fullmatch(cell)):
            protected.append(kept)
        elif is_empty or replace:
            grades[row.line] = grade
        elif not _is_same(cell, score):
            differing.append(kept)
    if form.upload:
        rows = [grid.header, *(row for row in form.rows if row.line in grades)]
        content = table.extract(grid.above * form.uploads_lines_above, rows, form.upload, grid.column, grades)
    else:
        content = table.whole(grid.column, grades)
    return Filled(content, len(grades), differing, protected)


def _is_same(cell: str, score: float) -> bool:
    plain = cell.rstrip(" %").replace(",", ".")
    return plain.count(".") < 2 and Decimal(plain) == Decimal(str(score))


def _decimal_mark(sheet: Sheet) -> str:
    """That of the column's points, or else of the column, of the other columns, or of the sheet's separator."""
    grid, form = sheet.grid, sheet.form
    rows = grid.body[:2000]
    others = [column for column in range(len(grid.headings)) if column not in (*form.ids, *form.names)]
    stated = re.fullmatch(r"(.*\d)([.,])\d+", form.stated)
    if stated and form.maximum and re.sub(r"\D", "", stated[1]) == str(int(form.maximum)):
        return stated[2]
    for columns in ([grid.column], others):
        cells = (row.cell(column) for row in rows for column in columns)
        if marks := Counter(m[1] for cell in cells if (m := re.fullmatch(r"-?\d+([.,])(?:\d\d?|\d{4,}) ?%?", cell))):
            return str(marks.most_common(1)[0][0])
    return "," if sheet.table.separator == ";" else "."
