"""No site: each file, folder or archive is a student, and the sheet is the instructor's own."""

import re
from collections import defaultdict
from decimal import Decimal

from grader.course import names
from grader.course.download.archives import is_archive, stem
from grader.course.sheet import headings, totals
from grader.course.sheet.form import PERCENTAGE, Form, Grid
from grader.course.sites.site import Part, Sender, Site
from grader.exercise.languages import PYTHON, language_of
from grader.submission.tree import Folder, Node, is_source

_GROUP = re.compile(r"(group|team|pair)(name)?|grup[po]e?|equip[eo]")
_ON_TIME = re.compile(r"(?i)no?|false|on time|-|[0:.]*")


class Plain(Site):
    title = "no site"
    name = "none"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        """ada.pdf and ada_report.pdf go with ada.py. But ada.py and ada.zip are two, since either may be another's."""
        stems = {node: node.name if isinstance(node, Folder) else stem(node.name) for node in nodes}
        code = [node for node in nodes if isinstance(node, Folder) or is_source(node.name) or is_archive(node.name)]
        in_python = {stems[node] for node in code if language_of(node.name) == PYTHON}
        code = [node for node in code if language_of(node.name) in (PYTHON, None) or stems[node] not in in_python]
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
            # Ada Late is on time.
            others = names.personal_words(label)
            is_late = "late" in names.words(label) and ("LATE" in label or len(others) > 1 or "".join(others).isdigit())
            parts.append(Part(node, node, Sender(label, label), attempt=attempt, late=is_late))
        return parts

    def form(self, grid: Grid) -> Form:
        ids, name_columns = headings.identity(grid)
        if totals.is_total_column(grid.headings[grid.column]):
            raise grid.fault(grid.header, f"{grid.title!r} says what the work is worth; give the column for the grade")
        late = next((column for column, name in enumerate(grid.headings) if re.fullmatch("late(ness.*)?", name)), None)
        people = (*ids, *name_columns)
        rows = [row for row in grid.body if any(map(row.cell, people)) and not totals.is_total_row(grid, row)]
        has_signs = any(row.cell(grid.column).endswith("%") for row in rows)
        is_percentage = has_signs or bool(PERCENTAGE.search(re.sub(r"\d *%", "", grid.title)))
        is_percentage = "%" in grid.formats or (is_percentage and not grid.points)
        if not (grid.points or is_percentage):
            totals.require_no_other(grid, rows)
        return Form(
            rows,
            ids,
            name_columns,
            maximum=Decimal(100) if is_percentage else grid.points,
            groups=tuple(column for column, name in enumerate(grid.headings) if _GROUP.fullmatch(name)),
            unit="%" * (has_signs and is_percentage),
            is_late=lambda row: late is not None and not _ON_TIME.fullmatch(row.cell(late)),
            is_ungraded=lambda cell: False,
        )


SITE = Plain()
