"""Moodle: folders or files named `<name>_<participant number>_assignsubmission_<kind>`."""

import re
from collections import Counter
from decimal import Decimal

from grader.course.sheet import headings
from grader.course.sheet.form import PERCENTAGE, Form, Grid, Row
from grader.course.sites.site import Feedback, Likeness, Part, Role, Sender, Site, Undeliverable
from grader.submission.tree import Folder, Node

_NAME = re.compile(r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?")
_PARTICIPANT = re.compile(r"(\D+)\d+")
_DATE = re.compile(r"-|.*\d\d.*\d[:.h ]+\d\d.*")
_GROUP = re.compile(
    r"(?i)\b(team|group|groupe|grupo|gruppo|gruppe|groep|grupa|équipe|equipo|группа)\b|[ -]\d+$|^[!-~]+$"
)


class Moodle(Site):
    title = "Moodle"
    id_decides_despite = (Likeness.SAME, Likeness.UNCLEAR)  # A group's number can equal some participant's.
    has_feedback_upload = True
    upload_advice = "Check any zeros afterwards: some versions of Moodle may not save them."
    feedback_advice = "with Upload multiple feedback files in a zip (not if the work was in groups)"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        parts = []
        found = {node: m for node in nodes if (m := _NAME.fullmatch(node.name))}
        counts = Counter(name for name, _ in {m.group("name", "id") for m in found.values()})
        for node, m in found.items():
            # Without the worksheet, only its name tells a group from a person. Blind marking gives all one name.
            is_blind = counts[m["name"]] > 1 or m["name"] == "Participant"
            group = m["name"] if _GROUP.search(m["name"]) and not is_blind else ""
            role = Role.TYPED if m["kind"] == "onlinetext" else Role.WORK
            parts.append(Part(node, node, Sender(m["id"], m["name"], m["id"], group=group), m["file"] or "", role))
        return parts

    def form(self, grid: Grid) -> Form | None:
        return _worksheet(grid) or _gradebook_export(grid)

    def feedback(self, feedback: Feedback) -> tuple[str, bytes]:
        m = _NAME.fullmatch(feedback.parts[0].top.name)
        assert m
        if feedback.group or not feedback.is_placed:
            raise Undeliverable("if this is a group, Moodle could give it to the participant with the group's number")
        # The importer splits on underscores, and before 4.1 needs the last one.
        folder = f"{m['name'].replace('_', ' ')}_{m['id']}_assignsubmission_{m['kind']}_"
        return f"{folder}/feedback.html", feedback.page()


def _worksheet(grid: Grid) -> Form | None:
    """Its headings and the word "Participant" are translated, so it is known by its shape."""
    identifier = grid.find("identifier") or 0
    rows = [row for row in grid.body if row.cell(identifier)]
    words = {m and m[1] for m in (_PARTICIPANT.fullmatch(row.cell(identifier)) for row in rows)}
    after = range(grid.column + 1, len(grid.headings))
    dates = [column for column in after if all(_DATE.fullmatch(row.cell(column)) for row in rows)]
    if len(words) != 1 or None in words or not (dates or {"identifier", "grade"} <= set(grid.headings)):
        return None
    if grid.find("grade") not in (None, grid.column):
        raise grid.fault(grid.header, "Moodle reads a worksheet's grades from the column 'Grade'; give that")
    has_names = "fullname" in grid.headings or (grid.column > 2 and grid.is_mostly_distinct(1, rows))
    before = [column for column in range(1 + has_names, grid.column) if column != identifier]
    ids = [column for column in before if _holds_ids(column, rows)]
    # Between the ids and the grade come the status, and then the group if there are groups.
    rest: list[int | None] = [column for column in before if column not in ids]
    status, *groups = rest or [None]
    if "status" in grid.headings or "group" in grid.headings:
        status, groups = grid.find("status"), [grid.find("group")]
    modified = grid.find("lastmodifiedgrade") if "lastmodifiedgrade" in grid.headings else max(dates, default=None)
    locked = grid.find("gradecanbechanged")
    stated = _stated_maximum(grid, rows)
    return Form(
        rows,
        ids=(identifier, *ids),
        names=(grid.find("fullname") or 1,) if has_names else (),
        own_id=identifier,
        own_id_prefix=r"\D*",
        groups=tuple(column for column in groups if column is not None),
        maximum=grid.maximum(rows[0], stated, lone_mark="decimal"),
        stated=stated,
        upload=(identifier, grid.column, *([] if modified is None else [modified])),
        is_late=lambda row: status is not None and _says_late(row.cell(status)),
        is_locked=lambda row: locked is not None and row.cell(locked).lower() == "no",
    )


def _holds_ids(column: int, rows: list[Row]) -> bool:
    cells = [row.cell(column) for row in rows if row.cell(column)]
    return len(set(cells)) == len(cells) and all(re.fullmatch(r"\S*[@\d]\S*", cell) for cell in cells)


def _stated_maximum(grid: Grid, rows: list[Row]) -> str:
    column = grid.find("maximumgrade") or grid.column + 1
    stated = {row.cell(column) for row in rows} - {""}
    if "scale" in grid.headings or any(re.search(r"[^\W\d].*[,\n]", each) for each in stated):
        raise grid.fault(grid.header, "the assignment is graded on a scale; give it points in Moodle, and export again")
    if len(stated) > 1 and not grid.points:
        raise grid.fault(grid.header, "the rows state different maximum grades; say which holds with --points")
    return min(stated, default="")


def _says_late(status: str) -> bool:
    """As in "Submitted for grading - 3 hours late". Overdue work and extensions have a colon or a date instead."""
    parts = status.split(" - ")[1:]
    return any(re.search(r"\d", part) and not re.search(r"[:\uff1a]|\d{4}|overdue|early", part) for part in parts)


def _gradebook_export(grid: Grid) -> Form | None:
    last = len(grid.headings) - 1
    shown_as = re.fullmatch(r".+ \(([^\W\d][^()]*)\)", grid.title)
    stamps = {row.cell(last) for row in grid.body}
    is_stamped = grid.headings[last].startswith("lastdownloaded") or (
        shown_as and len(stamps) == 1 and re.fullmatch(r"\d{10}", min(stamps))
    )
    if not is_stamped and not (shown_as and ": " in grid.title and shown_as[1] in ("Real", "Percentage", "Letter")):
        return None
    if shown_as and shown_as[1] == "Letter":
        raise grid.letters()
    ids, names = headings.identity(grid)
    # The uploader maps one id by hand. An email address is the one that everybody has.
    whole = [column for column in ids if len({row.cell(column) for row in grid.body} - {""}) == len(grid.body)]
    whole.sort(key=lambda column: not all("@" in row.cell(column) for row in grid.body))
    if not whole:
        raise grid.fault(grid.header, "no column has an id or an email address for every student; export with one")
    form = Form(grid.body, ids, names or (0, 1), Decimal(100), upload=(whole[0], grid.column))
    if shown_as and PERCENTAGE.search(shown_as[1]):
        return form._replace(caution="These are percentages. If the item is not out of 100, export it as Real instead.")
    return form._replace(maximum=grid.maximum(grid.header, ""))


SITE = Moodle()
