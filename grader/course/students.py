"""Finds who sent what in a download."""

import unicodedata
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from grader.course import download
from grader.course.download import Damaged, Node, Unpacker, is_archive
from grader.course.layouts import Part, Site, recognise
from grader.course.results import is_results_folder
from grader.course.wrappers import defines, unwrapped
from grader.errors import GraderError, UsageError
from grader.exercise.model import Exercise
from grader.submission import Entry, Refused, Submission, assemble, is_source
from grader.text import listed, printable

MOST_STUDENTS = 50_000
_MOST_WRAPPERS = 5


class Student(NamedTuple):
    name: str
    id: str
    site: Site
    late: bool
    parts: list[Part]
    """Those of the newest attempt; or of all, if the newest cannot be told."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.id and self.id != self.name else self.name


class Course(NamedTuple):
    site: Site
    students: list[Student]
    ignored: list[str]


def find(source: Path, function: str, not_submissions: list[Path], open_files: ExitStack) -> Course:
    try:
        if source.is_dir():
            nodes = download.folder_nodes(source.resolve())
        else:
            stream = open_files.enter_context(source.open("rb"))
            nodes = download.archive_nodes(download.archive_entries(stream, download.MOST_DOWNLOAD_INDEX_BYTES))
        return _course(source, nodes, function, {path.resolve() for path in not_submissions})
    except Damaged as why:
        advice = "; for one file, use `grader check`" if is_source(source.name) else ""
        raise UsageError(f"{source} cannot be read: {why}{advice}") from None
    except Refused as refusal:
        raise UsageError(f"{source}: {refusal.message} Unpack it, and give the folder.") from None


def _course(source: Path, nodes: list[Node], function: str, not_submissions: set[Path]) -> Course:
    old_results = []
    for _ in range(_MOST_WRAPPERS + 1):
        nodes = [node for node in nodes if node.path not in not_submissions]
        old_results += [node.name for node in nodes if node.path and not node.file and is_results_folder(node.path)]
        nodes = [node for node in nodes if not (node.path and node.name in old_results)]
        site, parts = recognise(nodes)
        if parts or not (inside := unwrapped(nodes, function)):
            break
        nodes = inside
    claimed = {id(part.node) for part in parts}
    others = [node for node in nodes if id(node) not in claimed]
    ignored = [printable(name) for name in (*old_results, *(node.name for node in others if node.is_nobodys))]
    students = _gathered(site, parts) + _plain([node for node in others if not node.is_nobodys])
    if not parts and not any(map(_may_hold_code, students)):
        seen = f"only {listed([node.name for node in nodes])}" if nodes else "nothing"
        raise UsageError(f"no submissions in {source}: there is no Python file, notebook or zip; it holds {seen}")
    if len(students) > MOST_STUDENTS:
        raise UsageError(f"{source} holds {len(students):,} submissions, and the limit is {MOST_STUDENTS:,}; split it")
    return Course(
        site, sorted(students, key=lambda student: (student.name.casefold(), student.name, student.id)), ignored
    )


def _gathered(site: Site, parts: list[Part]) -> list[Student]:
    by_person: dict[tuple[str, str], list[Part]] = {}
    for part in parts:
        # Names that merely look like Canvas's can share a number, as ada_2027_1_x.py and bob_2027_2_x.py do.
        by_person.setdefault((part.id, part.name if site is Site.CANVAS else ""), []).append(part)
    students = []
    for own in by_person.values():
        if not any(part.attempt.startswith("?") for part in own):
            newest = max(part.attempt for part in own)
            own = [part for part in own if part.attempt == newest]
        students.append(Student(_clean(own[0].name), _clean(own[0].id), site, any(part.late for part in own), own))
    return students


def _plain(nodes: list[Node]) -> list[Student]:
    """Each file or folder is a student. ada.pdf goes with ada.py, but ada.py and ada.zip are two."""
    by_stem: dict[str, list[Node]] = {}
    for node in nodes:
        by_stem.setdefault((node.name.rpartition(".")[0] or node.name) if node.file else node.name, []).append(node)
    students = []
    for stem, alike in by_stem.items():
        code = [node for node in alike if not node.file or is_source(node.name) or is_archive(node.name)]
        for group in [[node] for node in code] or [alike]:
            name = group[0].name if len(code) > 1 else stem
            parts = [Part(node, name, "", node.name if node.file else None) for node in group]
            students.append(Student(_clean(name), "", Site.NONE, False, parts))
    return students


def _clean(name: str) -> str:
    return printable(unicodedata.normalize("NFC", name)[:200])


def _entries(student: Student, *, with_older: bool = False) -> list[Entry]:
    """Of two files with one name, the newer has it. `with_older` keeps the other too, under a folder."""
    entries: dict[str, Entry] = {}
    for part in sorted(student.parts, key=lambda part: -part.version):
        if not part.node.file:
            entries |= {entry.path: entry for entry in part.node.entries()}
        elif part.file_name and (with_older or part.file_name not in entries):
            path = f"{part.version}/{part.file_name}" if part.file_name in entries else part.file_name
            entries[path] = part.node.file._replace(path=path)
    return list(entries.values())


def _may_hold_code(student: Student) -> bool:
    try:
        return any(is_source(entry.path) or is_archive(entry.path) for entry in _entries(student))
    except (Refused, OSError):
        return True


def read(student: Student, exercise: Exercise) -> Submission:
    """Trouble with the download, which is not the student's doing, is a GraderError."""
    if len(attempts := sorted({part.attempt.lstrip("?") for part in student.parts})) > 1:
        raise GraderError(f"it cannot tell which attempt is the newest ({'; '.join(attempts)}); remove the older ones")
    try:
        newest = _entries(student)
        loose = assemble(student.name, newest, exercise.limits)
        # An older file or a zip is most likely a backup, so it is looked at only if the function is nowhere else.
        if any(defines(text, exercise.call.function) for text in loose.files.values()):
            return loose
        everything = _entries(student, with_older=True)
        if len(everything) > len(newest) or any(is_archive(entry.path) for entry in everything):
            return assemble(student.name, Unpacker().unpack(everything), exercise.limits)
    except Refused as refusal:
        return Submission(student.name, {}, refusal)
    except (Damaged, OSError) as why:
        raise GraderError(f"the download cannot be read ({why})") from None
    return loose
