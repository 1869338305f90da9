"""No site: each file, folder or archive is a student, and the sheet is the instructor's own."""

import re
from collections import defaultdict
from decimal import Decimal

from grader.course import names
from grader.course.download.archives import is_archive, stem
from grader.course.sheet import headings
from grader.course.sheet.form import Form, Grid, Row
from grader.course.sites.site import Part, Sender, Site
from grader.submission.tree import Folder, Node, is_source

_NUMBER = r"(\d+(?:[.,]\d+)?)"
_TOTAL = r"max(?:imum|imal|imo)?|out|of|possible|points?|pts?|marks?|total|worth|sur|sobre|von|punkte?|puntos|pontos"
_HINT = re.compile(
    rf"(?i)(?:/|\b(?:out of|max(?:imum)?\.?(?: points| score| marks)?|sur|sobre|von|worth|of)\b:?) *{_NUMBER}"
    rf"|{_NUMBER} *(?:%|(?:p|pts?|points?|marks?|punkte?n?|pkt|puntos|pontos|punti|max)\b)|[(\[] *{_NUMBER} *[)\]]"
    rf"|\b0 *(?:-|\u2013|to) *{_NUMBER}"
)
_TOTAL_LABEL = re.compile(rf"(?:(?:{_TOTAL}|score|grade|available|bareme|full|weight) ?)+")
_TOTAL_COLUMN = re.compile(r"max(imum)?(grade|points|score|marks?)?|pointspossible|possible(points)?|outof")
_PERCENTAGE = re.compile(r"(?i)%|\bper ?cent|\bpct\b|\bprozent|\bpo(u)?rcent")
_ON_TIME = re.compile(r"(?i)no?|false|on time|-|[0:.]*")


class Plain(Site):
    title = "no site"
    name = "none"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        """ada.pdf and ada_report.pdf go with ada.py. But ada.py and ada.zip are two, since either may be another's."""
        stems = {node: node.name if isinstance(node, Folder) else stem(node.name) for node in nodes}
        code = [node for node in nodes if isinstance(node, Folder) or is_source(node.name) or is_archive(node.name)]
        by_stem, by_person = defaultdict(list), defaultdict(list)
        for node in code:
            by_stem[stems[node]].append(node)
            by_person[names.personal_words(stems[node])].append(node)
        labels = {node: node.name if len(by_stem[stems[node]]) > 1 else stems[node] for node in code}
        parts = []
        for place, node in enumerate(nodes):
            person = names.personal_words(stems[node])
            owners = [node] if node in labels else by_stem.get(stems[node]) or (by_person[person] if person else [])
            label = labels[owners[0]] if len(owners) == 1 else stems[node]
            # An archive can hold one name twice.
            attempt = str(place) if node in labels and label == node.name and len(by_stem[stems[node]]) > 1 else ""
            is_late = "late" in names.words(label)[1:]
            parts.append(Part(node, node, Sender(label, label), attempt=attempt, late=is_late))
        return parts

    def form(self, grid: Grid) -> Form:
        ids, name_columns = headings.identity(grid)
        if _TOTAL_COLUMN.fullmatch(grid.headings[grid.column]):
            raise grid.fault(grid.header, f"{grid.title!r} says what the work is worth; give the column for the grade")
        late = next((column for column, name in enumerate(grid.headings) if re.fullmatch("late(ness.*)?", name)), None)
        people = (*ids, *name_columns)
        rows = [row for row in grid.body if any(map(row.cell, people)) and not _is_total_row(grid, row)]
        has_signs = any(row.cell(grid.column).endswith("%") for row in rows)
        is_percentage = has_signs or bool(_PERCENTAGE.search(_HINT.sub("", grid.title)))
        is_percentage = grid.shows_percentages or (is_percentage and not grid.points)
        if not (grid.points or is_percentage):
            _require_no_other_total(grid, rows)
        return Form(
            rows,
            ids,
            name_columns,
            maximum=Decimal(100) if is_percentage else grid.points,
            unit="%" * (has_signs and is_percentage),
            is_late=lambda row: late is not None and not _ON_TIME.fullmatch(row.cell(late)),
            is_ungraded=lambda cell: False,
        )


def _is_total_row(grid: Grid, row: Row) -> bool:
    """Max Müller is a student, and so is a Mark, or a Max who has no grade yet."""
    label = " ".join(names.words(" ".join(cell for cell in row.cells[: grid.column] if not _is_number(cell))))
    return label != "mark" and bool(_TOTAL_LABEL.fullmatch(label) and row.cell(grid.column))


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"\d[\d.,]*", cell.strip()))


def _require_no_other_total(grid: Grid, students: list[Row]) -> None:
    """Each hint is the row and the text that gave it."""
    column = grid.column
    lines = {row.line for row in students}
    first = students[0].line if students else 0
    others = [row for row in grid.body if row.line not in lines and (row.line < first or _is_total_row(grid, row))]
    hints = [(grid.header, grid.title)]
    hints += [(row, row.cell(column)) for row in students if row.line == first and re.match(r"\D", row.cell(column))]
    for row in [*grid.above, *others]:
        cells = [cell for cell in row.cells if cell.strip()]
        text = cells[0] if len(cells) == 1 and not row.cell(column) else row.cell(column)
        hints.append((row, f"/{text}" if _is_number(text) else re.sub(r"[(\[]\d{4}[)\]]|\d/\d+(/\d+)?", "", text)))
    for place, heading in enumerate(grid.headings):
        if _TOTAL_COLUMN.fullmatch(heading):
            hints += [(row, f"/{row.cell(place)}") for row in students]
    for row, text in hints:
        for m in _HINT.finditer(text):
            total = next(filter(None, m.groups()))
            if Decimal(total.replace(",", ".")) != Decimal(str(grid.exercise_points)):
                raise grid.fault(
                    row,
                    f"this suggests that the column is out of {total}, and the exercise is out of "
                    f"{grid.exercise_points}; say which with --points",
                )


SITE = Plain()
