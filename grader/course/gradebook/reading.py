"""Reads a sheet and checks it, so that a wrong file, column or scale is known before any grading."""

import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.common.text import listed
from grader.course import names, sites
from grader.course.sheet import headings
from grader.course.sheet.form import Form, Grid, Row
from grader.course.sheet.tables import Table, open_tables
from grader.course.sites.site import Site

_HEADER_WITHIN = 30
# What sites add to a column's title, and what instructors do.
_DECORATION = re.compile(
    r"(?i) ?\[[^\[\]]*\] ?\|\d+$| ?\|\d+$| (?:points grade|text grade|\w+ symbol)(?: <.*>)?$| <.*>$"
    r"| ?[(\[][^()\[\]]*[)\]]$| ?(?:/|out of) ?[\d.,]+$| [\d.,]+ ?(?:pts|points|marks)$| ?%$"
)
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    str.casefold,
    lambda title: _DECORATION.sub("", title).casefold(),
    lambda title: _DECORATION.sub("", title).casefold().removeprefix("assignment: "),
    lambda title: _DECORATION.sub("", title.partition(": ")[2]).casefold(),
)
_LETTER = re.compile(r"(?i)[a-f][+\-\u2212]?|(in)?complete|pass(ed)?|fail(ed)?")
NUMBER = re.compile(r"-?(\d+([.,]\d+)*|[.,]\d+) ?%?")


class Sheet(NamedTuple):
    table: Table
    grid: Grid
    site: Site
    form: Form
    id_column: int | None
    """From `--id-column`."""

    def name(self, row: Row) -> str:
        return " ".join(filter(None, map(row.cell, self.form.names)))

    def label(self, row: Row) -> str:
        name, first_id = self.name(row), next(filter(None, map(row.cell, self.form.ids)), "")
        return names.shown(f"{name} ({first_id})" if name and first_id else name or first_id)


def read_sheet(path: Path, title: str, id_title: str | None, points: Decimal | None, exercise_points: float) -> Sheet:
    table, line, column = _find(path, open_tables(path), title)
    rows = table.rows()
    header = next(row for row in rows if row.line == line)
    body = [row for row in rows if row.line > line and any(map(str.strip, row.cells)) and row.cells != header.cells]
    above = [row for row in rows if row.line < line]
    grid = Grid(path, above, header, body, column, points, exercise_points, table.formats(column, body))
    for row in body:
        if any(map(str.strip, row.cells[len(header.cells) :])):
            raise grid.fault(row, "this row has more cells than the header; export the gradebook again")
    if headings.is_header(Row(line, [grid.title])):
        raise grid.fault(header, f"{title!r} says who the student is; give the column for the grade")
    if not body:
        raise grid.fault(header, "there are no students under this header")
    site, form = next((site, form) for site in sites.ALL if (form := site.form(grid)))
    id_column = None
    if id_title is not None:
        if (id_column := _column(path, header, id_title)) in (None, column):
            raise grid.fault(header, f"--id-column: there is no other column {id_title!r}; {_columns(header)}")
        assert id_column is not None
        lines = {row.line for row in form.rows}
        rows = [row for row in body if row.line in lines or (site is sites.PLAIN and row.cell(id_column))]
        form = form._replace(rows=rows, ids=tuple(dict.fromkeys((id_column, *form.ids))))
    if not form.rows:
        raise grid.fault(header, "no column here seems to say who the students are; name one with --id-column")
    if (
        points == form.maximum
        and re.fullmatch(r"\d+([.,]0+)?", form.stated)
        and int(re.split("[.,]", form.stated)[0]) != form.maximum
    ):
        form = form._replace(
            caution=f"The sheet states {form.stated} points, and the grades are out of {form.maximum}."
        )
    cells = [row.cell(column) for row in form.rows]
    if any(map(_LETTER.fullmatch, cells)) and not any(map(NUMBER.fullmatch, cells)):
        raise grid.letters()
    return Sheet(table, grid, site, form, id_column)


def _find(path: Path, tables: list[Table], title: str) -> tuple[Table, int, int]:
    """The table, the header's line and the column. A title may stand above the header, and may be the same word."""
    named = [table for table in tables if table.name and title.startswith(f"{table.name}!")]
    title = title[len(named[0].name) + 1 :] if named else title
    tops = [(table, row) for table in named or tables for row in table.top(_HEADER_WITHIN)]
    tops.sort(key=lambda top: (not headings.is_header(top[1]), -sum(map(bool, top[1].cells)), top[1].line))
    tops = [(table, row) for table, row in tops if sum(map(bool, row.cells)) > 1] or tops
    found = [(table, row, column) for table, row in tops if (column := _column(path, row, title)) is not None]
    if not found:
        raise UsageError(f"{path} has no column {title!r}; {_columns(tops[0][1]) if tops else 'it is empty'}")
    table, header, column = found[0]
    rivals = [each.name for each, row, _ in found if headings.is_header(row) == headings.is_header(header)]
    if len(rivals := list(dict.fromkeys(rivals))) > 1:
        example = f"--column '{rivals[0]}!{title}'"
        raise UsageError(f"{path} has {title!r} in the sheets {listed(rivals)}; choose one, as in {example}")
    return table, header.line, column


def _column(path: Path, header: Row, wanted: str) -> int | None:
    titles = [" ".join(cell.split()) for cell in header.cells]
    wanted = " ".join(wanted.split())
    for spelling in _SPELLINGS:
        target = wanted if spelling is str else wanted.casefold()
        found = [index for index, title in enumerate(titles) if title and spelling(title) == target]
        if len(found) > 1:
            several = listed([repr(titles[index]) for index in found])
            raise UsageError(f"{path}, line {header.line}: several columns fit {wanted!r}: {several}; give one in full")
        if found:
            return found[0]
    return None


def _columns(header: Row) -> str:
    return f"its columns are {listed([repr(cell) for cell in header.cells if cell], 25)}"
