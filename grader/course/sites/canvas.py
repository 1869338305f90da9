"""Canvas: a flat zip of `<name>[_LATE]_<user id>_<file id>_<file name>`."""

import codecs
import io
import json
import re
import zipfile
from collections import Counter, defaultdict
from typing import NamedTuple

from grader.course.download.archives import is_archive
from grader.course.names import is_about_the_work, personal_words, squeezed, words
from grader.course.sheet.form import Form, Grid
from grader.course.sites.site import Feedback, Likeness, Moment, Part, Role, Sender, Site, Undeliverable
from grader.exercise.languages import language_of
from grader.submission import foreign
from grader.submission.notebooks import is_notebook
from grader.submission.reading import MOST_NOTEBOOK_BYTES
from grader.submission.tree import File, Folder, Node, is_source

_NUMBER = r"[1-9][0-9]{0,19}"
_SENT = rf"_(?:(?P<file_id>{_NUMBER})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?i)(?P<late>late_)?anon_(?P<id>[a-z0-9]+){_SENT}")
_AFTER_NAME = re.compile(rf"(?i)(?P<late>_late)?_(?P<id>{_NUMBER}){_SENT}")
# What a browser adds to a second copy, and what Canvas adds to a name that the student has used before.
_RENAMED = re.compile(r"(?: ?\(\d+\))?(?:-\d{1,3}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?=\.\w+$)")
_GROUP = re.compile("(?i)team|gro(up|ep)|grupp?[eo]|[eé]quip[eo]")


class _Name(NamedTuple):
    person: str
    id: str
    file_id: int
    """0 for typed text and links."""
    file: str
    late: bool
    other_ids: tuple[str, ...] = ()


class Canvas(Site):
    title = "Canvas"
    is_loose = True
    writes_family_name_first = keeps_one_attempt = True
    id_decides_despite = (Likeness.SAME, Likeness.UNCLEAR, Likeness.DIFFERENT)  # A group has one member's id.
    has_feedback_upload = takes_feedback_as_text = True
    feedback_advice = "with Re-Upload Submissions on the assignment's page"

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        read = {node: name for node in nodes if isinstance(node, File) and (name := _read(node.name))}
        if not (insisted or _is_plausible(list(read.values()), nodes)):
            return []
        by_id: dict[str, dict[Node, _Name]] = defaultdict(dict)
        for node, name in read.items():
            by_id[name.id][node] = name
        return [part for own in by_id.values() for part in _parts_of_one(own)]

    def form(self, grid: Grid) -> Form | None:
        headings = grid.headings
        if "id" not in headings[1:3] or (id_column := headings.index("id", 1)) >= grid.column:
            return None
        rows = [row for row in grid.body if row.cell(id_column)]
        above = [row for row in grid.body if not rows or row.line < rows[0].line]
        points = next((row for row in above if row.cell(0) and not row.cell(id_column)), None)
        # Section comes after the columns of other ids, whatever the language calls it.
        later = range(id_column + 1, grid.column)
        ids = [column for column in later if {"id", "sis", "root"} & set(words(grid.header.cell(column)))]
        section = next((column for column in later if column not in ids), None)
        is_english = headings[0] in ("student", "lastname") and "section" in headings
        signs = (is_english, bool(points), bool(re.search(r" \(\d+\)$", grid.title)), any("sis" in h for h in headings))
        if section is None or sum(signs) < 2:
            return None
        stated = points.cell(grid.column) if points else ""
        return Form(
            rows,
            ids=(id_column, *(column for column in ids if column < section)),
            names=(0,) if id_column == 1 else (1, 0),
            own_id=id_column,
            maximum=grid.maximum(points or grid.header, stated),
            stated=stated,
            upload=(*range(id_column + 1), section, grid.column),
        )

    def feedback(self, feedback: Feedback) -> tuple[str, bytes]:
        """The student gets it under the name of their own file, so it must be of the same kind."""
        file = feedback.graded
        if not (file and (name := _read(file.name)) and name.file_id):
            raise Undeliverable("Canvas takes feedback only for a file of code")
        fields = file.name.split("_")
        if [field for field in fields if field.isdigit()][:2] != [name.id, str(name.file_id)]:
            raise Undeliverable("Canvas would not find the ids in the file's name")
        # Canvas passes over a name whose last field begins with "link".
        path = "_".join([*fields[:-1], re.sub("^link", "my-link", fields[-1])])
        return path, _with_comments(name.file.lower(), file, feedback)


def _read(file_name: str) -> _Name | None:
    if m := _ANONYMOUS.fullmatch(file_name):
        return _name("anon", m)
    starts = (m.start() for m in re.finditer("_", file_name[:200]) if m.start())
    readings = [_name(file_name[:start], m) for start in starts if (m := _AFTER_NAME.fullmatch(file_name, start))]
    readings = [each for each in readings if not each.person.lower().endswith("_late")]
    if not readings:
        return None
    # In team_1_311_9001_hanoi.py the id is 311. In parkada_311_9001_2027_hanoi.py it is 311 too.
    is_group = len(readings[0].id) < 3 or not personal_words(_GROUP.sub("", readings[0].person))
    chosen = readings[-1] if is_group and len(readings[-1].id) >= len(readings[0].id) else readings[0]
    others = (each.id for each in readings if each is not chosen and not (is_group and len(each.id) < 3))
    return chosen._replace(other_ids=tuple(others))


def _name(person: str, m: re.Match[str]) -> _Name:
    return _Name(person, m["id"], int(m["file_id"] or 0), m["typed"] or m["file"], bool(m["late"]))


def _is_plausible(found: list[_Name], nodes: list[Node]) -> bool:
    """lab_3_20417_hanoi.py and ada_2_1_hanoi.py only look like Canvas. Together, such names do what it never does."""
    work = sum(isinstance(node, Folder) or is_source(node.name) or is_archive(node.name) for node in nodes)
    files = {(name.id, name.file_id, name.file) for name in found if name.file_id}
    distinct = {(each, file_id, _RENAMED.sub("", file)) for each, file_id, file in files}
    people = {(squeezed(name.person), name.id) for name in found}
    files_of = Counter(each for each, _, _ in files)
    is_one_name = len({person for person, _ in people}) == 1
    doubtful = (name for name in found if is_one_name or files_of[name.id] > 1)
    return (
        2 * len(found) >= work
        and len({file_id for _, file_id, _ in distinct}) == len(distinct)
        and len({each for _, each in people}) == len(people)
        and not any(len(name.person) > 1 and is_about_the_work(name.person.lower()) for name in doubtful)
        and not (len(people) == 1 and len({(each, file) for each, _, file in files}) < len(files))
        and not (len(people) == 1 and len(files) > 1 and re.search(r"\d", found[0].person))
    )


def _parts_of_one(own: dict[Node, _Name]) -> list[Part]:
    """Beside hanoi.py, hanoi-1.py is most likely a resubmission. But problem-1.py and problem-2.py are two files."""
    families: dict[str, list[_Name]] = defaultdict(list)
    for name in sorted(own.values(), key=lambda name: name.file_id):
        families[_RENAMED.sub("", name.file)].append(name)
    newest = max(name.file_id for name in own.values())
    parts = []
    for node, name in own.items():
        original = _RENAMED.sub("", name.file)
        family = families[original]
        are_versions = len(family) == 1 or any(each.file == original for each in family)
        sent = name.file_id if are_versions and name.file_id < family[-1].file_id else newest
        parts.append(
            Part(
                node,
                node,
                Sender(
                    name.id, name.person, name.id, name.other_ids, group=name.person * bool(_GROUP.match(name.person))
                ),
                original if are_versions else name.file,
                Role.TYPED if name.file.lower() == "text.html" and not name.file_id else Role.WORK,
                str(sent),
                Moment("file ids", (sent,)) if sent else None,
                name.late,
            )
        )
    return parts


def _with_comments(kind: str, file: File, feedback: Feedback) -> bytes:
    if kind.endswith(".zip"):
        stream = io.BytesIO()
        with zipfile.ZipFile(stream, "w") as archive:
            archive.writestr(zipfile.ZipInfo("feedback.html"), feedback.page(), zipfile.ZIP_DEFLATED)
        return stream.getvalue()
    if language := language_of(_RENAMED.sub("", kind)):
        try:
            content = file.read(MOST_NOTEBOOK_BYTES)
            if is_notebook(kind, content[:2000]):
                notebook = json.loads(content)
                cell = {"cell_type": "raw", "metadata": {}, "source": feedback.text}
                notebook["cells"].append(cell | ({"id": "feedback"} if notebook.get("nbformat_minor", 0) >= 5 else {}))
                return json.dumps(notebook, indent=1).encode()
            # At the foot, so that the line numbers in it stay true.
            comments = "".join(
                f"{language.comment} {line}".rstrip() + "\n" for line in ["Feedback", "", *feedback.text.splitlines()]
            )
            if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                content = content.decode("utf-16").encode()
            if b"\0" not in content and not foreign.kind_of_bytes(content):
                return content.rstrip() + f"\n\n\n{comments}".encode()  # Their own bytes, in whatever encoding.
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            pass
    raise Undeliverable(f"Canvas would hand it back as {file.name}, and that kind of file cannot hold it")


SITE = Canvas()
