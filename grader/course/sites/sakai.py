"""Sakai: a folder `<Last>, <First>(<id>)` for each student, which also holds the instructor's earlier feedback."""

import csv
import html
import re
from collections.abc import Iterator
from contextlib import suppress

from grader.course.names import squeezed
from grader.course.sheet.form import Form, Grid
from grader.course.sites.site import Feedback, Moment, Part, Role, Sender, Site
from grader.submission.tree import File, Folder, Node

_SHEET = "grades.csv"
_ID, _GRADE, _LATE = 1, 4, 6
_FOLDER = re.compile(r"(?P<name>.+)\((?P<id>[^()]+)\)")
# An option without folders joins the parts of each path with underscores.
_FLAT = re.compile(r"(?P<name>[^_]+?)\((?P<id>[^()]+)\)_(?P<rest>.+)")
_TYPED = "_submissionText.html"
_OWN_FILES = ("timestamp.txt", "comments.txt", "feedbackText.html")
_FEEDBACK = re.compile(
    r"feedback|coment|comment|corre[cg]|retro|ruckmeld|devolu|respuesta|フィードバック|反馈"
    r"|aterkoppl|geribildirim|palaute|terugkoppel|отзыв|피드백"
)
_SUBMISSION = re.compile(r"submi|envi|entreg|remis|soumis|abgabe|einreich|inzend|inlamn|gonderi|consegn|提出|提交|제출")
_LATE_WORDS = re.compile(r"late|tard|retard|retras|atras|verspat|telaat|fueradeplazo")


class Sakai(Site):
    title = "Sakai"
    has_feedback_upload = takes_feedback_as_text = True
    feedback_advice = "with Upload All, ticking the grade file and feedback comments"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        pieces = [piece for node in nodes for piece in _pieces(node)]
        has_sign = any(place.endswith((*_OWN_FILES, _TYPED, "attachment(s)")) for _, _, _, place, _ in pieces)
        late = _late_ids(nodes) if pieces else None
        if not (insisted or has_sign or late is not None):
            return []
        # The two inner folders have translated names. One that is not known is the work only if it alone could be.
        inner = {place for _, _, _, place, _ in pieces if place and not place.endswith((*_OWN_FILES, _TYPED))}
        inner = {place for place in inner if not _FEEDBACK.search(squeezed(place))}
        known = {place for place in inner if _SUBMISSION.search(squeezed(place))}
        typing = {sender.id for _, _, sender, place, _ in pieces if place.endswith(_TYPED)}
        moments = {sender.id: _moment(node) for _, node, sender, place, _ in pieces if place == "timestamp.txt"}
        parts = []
        for top, node, sender, place, own_name in pieces:
            is_work = place in (known or inner) or not place
            role = Role.TYPED if place.endswith(_TYPED) else Role.WORK if is_work else Role.SITES_OWN
            is_unsure = is_work and place and not known and (len(inner) > 1 or sender.id in typing)
            doubt = f"The folder {place!r} may hold the work, or your own feedback." if is_unsure else ""
            is_late = sender.id in (late or ())
            parts.append(Part(top, node, sender, own_name, role, "", moments.get(sender.id), is_late, doubt))
        return parts

    def form(self, grid: Grid) -> Form | None:
        kind = grid.above[0].cell(1) if grid.above else ""
        if not kind.endswith("_GRADE_TYPE") and grid.headings[:2] != ["displayid", "id"]:
            return None
        if kind not in ("SCORE_GRADE_TYPE", ""):
            raise grid.letters()
        if grid.column != _GRADE:
            raise grid.fault(
                grid.header, "Sakai reads grades from the fifth column; use the sheet as it came, and give that"
            )
        if len(grid.above) != 2:
            raise grid.fault(grid.header, "Sakai needs its two lines above the header; use the sheet as it came")
        return Form(
            grid.body,
            ids=(_ID, 0),
            names=(3, 2),
            own_id=_ID,
            maximum=grid.maximum(grid.header, ""),
            upload=tuple(range(_GRADE + 1)),
            uploads_lines_above=True,
            is_late=lambda row: _says_late(row.cell(_LATE)),
        )

    def feedback(self, feedback: Feedback) -> tuple[str, bytes]:
        """As a comment, whose file has the same name in every language. An upload replaces it, so the old one stays."""
        part = feedback.parts[0]
        assert part.sender
        earlier = [each.node for each in feedback.parts if each.role is Role.SITES_OWN]
        kept = [node.read(2**20) for node in earlier if isinstance(node, File) and node.name.endswith("comments.txt")]
        comment = b"".join([*kept, f"<pre>{html.escape(feedback.text)}</pre>".encode()])
        return f"{_assignment(feedback.folder)}/{part.sender.name}({part.sender.id})/comments.txt", comment

    def grades_in_feedback(self, folder: Folder) -> str:
        return f"{_assignment(folder)}/{_SHEET}"


def _assignment(folder: Folder) -> str:
    """Sakai takes any path with one of these words in it for its own file of that name."""
    return re.sub("comments|timestamp", "x", folder.name.removesuffix(".zip"))


def _pieces(node: Node) -> Iterator[tuple[Node, Node, Sender, str, str]]:
    """Each thing in a student's folder: the top node, its own node, whose it is, what Sakai calls it, its own name."""
    m = (_FOLDER if isinstance(node, Folder) else _FLAT).fullmatch(node.name)
    if not m:
        return
    sender = Sender(m["id"], m["name"], m["id"], public_ids=(m["id"],))
    if not isinstance(node, Folder):
        place, _, own_name = (m["rest"], "", "") if m["rest"].endswith(_TYPED) else m["rest"].partition("_")
        yield node, node, sender, place, own_name
    elif not node.children:
        yield node, node, sender, _OWN_FILES[1], ""
    else:
        for child in node.children:
            is_sakais = child.name.endswith((*_OWN_FILES, _TYPED)) or (isinstance(child, Folder) and not child.junk)
            is_empty = isinstance(child, Folder) and not child.children
            yield node, child, sender, _OWN_FILES[2] if is_empty or child.junk else child.name if is_sakais else "", ""


def _moment(stamp: Node) -> Moment | None:
    numbers = re.findall(rb"\d+", stamp.read(40)) if isinstance(stamp, File) else []
    return Moment("Sakai", tuple(map(int, numbers))) if numbers else None


def _says_late(cell: str) -> bool:
    return bool(_LATE_WORDS.search(squeezed(cell)))


def _late_ids(nodes: list[Node]) -> set[str] | None:
    """From the sheet that comes in the download. None if there is none."""
    for node in nodes:
        if isinstance(node, File) and node.name == _SHEET:
            lines = node.read(2**24).decode("utf-8", "replace").splitlines()
            with suppress(csv.Error):
                if lines and (m := re.search(r'([,;\t])"?\w+_GRADE_TYPE', lines[0])):
                    rows = csv.reader(lines[3:], delimiter=m[1])
                    return {row[_ID] for row in rows if len(row) > _LATE and _says_late(row[_LATE])}
    return None


SITE = Sakai()
