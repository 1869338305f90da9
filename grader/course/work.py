"""Reads one student's attempts as source, and says what became of each of their files."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import NamedTuple

from grader.common.errors import GraderError
from grader.core.words import Code
from grader.course.download import archives, typed
from grader.course.download.archives import Damaged, Opener, is_archive
from grader.course.sites.site import Part, Role
from grader.course.students import Attempt, Student
from grader.exercise.model import Exercise
from grader.submission.model import Refused, Submission
from grader.submission.reading import assemble, own_files
from grader.submission.tree import LINK, File, Folder, Link, Node, file_in_memory, is_source

CODE, OLDER = "read as code", "an older attempt"
_UNRELATED = "not work for this exercise"
_MOST_OLDER_ATTEMPTS = 5
_DEEPEST_NESTING = 3
# What could hold an answer that the grader cannot read.
_DOCUMENT = re.compile(
    r"(?i)(?!.*(readme|requirements)).*\.(pdf|docx?|odt|rtf|pages|txt|java|c|cc|cpp|py|ipynb|cs|js|rar|7z|png|jpe?g)"
)


class Version(NamedTuple):
    """An attempt that may be the newest."""

    place: str
    submission: Submission
    spare: dict[str, str]
    """Code in its archives or text files, which were passed over because the answer lay beside them."""
    documents: list[str]
    doubt: str = ""


class Work(NamedTuple):
    versions: list[Version]
    earlier: dict[str, str]
    """The code of the older attempts, with only the latest one's answer."""
    may_be_one_attempt: bool = False


class Reader:
    """Reads one student. `fates` gets the path of each file, with what became of it."""

    def __init__(self, student: Student, name: str, exercise: Exercise) -> None:
        self.fates: dict[Node, str] = {}
        self._student = student
        self._name = name
        self._exercise = exercise
        self._suffix = exercise.task.language.suffixes[0]

    def read(self) -> Work:
        """Trouble with the download, which is not the student's doing, is a GraderError."""
        student = self._student
        try:
            older = [self._version(attempt) for attempt in student.older]
            self.fates = {node: OLDER if fate == CODE else fate for node, fate in self.fates.items()}
            versions = [
                self._version(attempt)._replace(doubt=max(part.doubt for part in attempt.parts))
                for attempt in student.newest
            ]
        except (Damaged, OSError) as why:
            for attempt in (*student.older, *student.newest):
                self.fates.update({part.node: "could not be read" for part in attempt.parts})
            raise GraderError(f"the download cannot be read ({why})") from None
        earlier: dict[str, str] = {}
        for version in older[-_MOST_OLDER_ATTEMPTS:]:
            if self._has_answer(version.submission):
                earlier = {name: text for name, text in earlier.items() if not self._exercise.seems_answered_in(text)}
            earlier |= version.submission.files
        is_beside = any(attempt.download is student.newest[0].download for attempt in student.older)
        return Work(versions, earlier, student.site.keeps_one_attempt and is_beside)

    def _is_code(self, path: str) -> bool:
        language = self._exercise.task.fixed_language
        return language.is_code(path) if language else is_source(path)

    def _has_answer(self, submission: Submission) -> bool:
        return any(map(self._exercise.seems_answered_in, submission.files.values()))

    def _version(self, attempt: Attempt) -> Version:
        try:
            files = [pair for part in attempt.parts for pair in self._files(part)]
        except Refused as refusal:
            self.fates.update({part.node: refusal.message for part in attempt.parts})
            return Version(attempt.place, Submission(self._name, {}, refusal), {}, [])
        documents = [path for path, _ in files if _DOCUMENT.fullmatch(path) and not self._is_code(path)]
        loose = self._assemble(files)
        packed = [(path, file) for path, file in files if is_archive(path)]
        if not packed:
            texts = [(path + self._suffix, file) for path, file in files if path in documents and path.endswith(".txt")]
            in_texts = assemble(self._name, texts, self._exercise).files if texts else {}
            answers = {name: text for name, text in in_texts.items() if self._exercise.seems_answered_in(text)}
            return Version(attempt.place, loose, answers, documents)
        # An archive beside the answer is most likely a backup.
        is_backup = self._has_answer(loose)
        before = set(self.fates)
        with ExitStack() as open_files:
            try:
                inside = list(self._unpack(packed, Opener(archives.SUBMISSION, open_files), 1))
                whole = self._assemble(inside if is_backup else files + inside)
            except Refused as refusal:
                inside, whole = [], Submission(self._name, {}, refusal)
        if is_backup:
            fresh = (node for node, fate in self.fates.items() if node not in before and fate == CODE)
            self.fates.update(dict.fromkeys(list(fresh), "in an archive, and the answer lies beside that"))
            return Version(attempt.place, loose, whole.files, documents)
        documents += [path for path, _ in inside if _DOCUMENT.fullmatch(path) and not self._is_code(path)]
        return Version(attempt.place, whole, {}, documents)

    def _assemble(self, files: list[tuple[str, File]]) -> Submission:
        own: set[File] = set()
        with suppress(Refused):  # The submission will say why.
            own = {file for _, file in own_files(files, self._exercise)}
        for _, file in files:
            if self.fates.get(file) in (CODE, _UNRELATED):
                self.fates[file] = CODE if file in own else _UNRELATED
        return assemble(self._name, files, self._exercise)

    def _files(self, part: Part) -> Iterator[tuple[str, File]]:
        for path, file in self._usable(part.node, part.own_name or part.node.name):
            if part.role is Role.WORK or self._is_code(path):
                yield path, file
            elif not path.lower().endswith((".html", ".txt")):
                yield path, file  # A picture that was pasted into the text.
            else:
                text = file.read(typed.MOST_BYTES).decode("utf-8-sig", "replace")
                code = typed.code_in(self._student.site.typed_text(text), self._exercise.task.language)
                self.fates[file] = CODE if code else "text with no code in it"
                if code:
                    yield typed.STEM + self._suffix, file_in_memory(file.path, code.encode())

    def _usable(self, top: Node, name: str) -> Iterator[tuple[str, File]]:
        found = list(top.walk()) if isinstance(top, Folder) else [(name, top)]
        if not found:
            self.fates[top] = "an empty folder"
        for path, node in found:
            self.fates[node] = node.junk or (
                LINK if isinstance(node, Link) else CODE if self._is_code(path) else "not code"
            )
            if isinstance(node, File) and not node.junk:
                yield path, node

    def _unpack(self, packed: list[tuple[str, File]], opener: Opener, depth: int) -> Iterator[tuple[str, File]]:
        for path, archive in packed:
            if depth > _DEEPEST_NESTING:
                raise Refused(Code.SOURCE_LIMIT, f"{path} is in archives more than {_DEEPEST_NESTING} deep.")
            if depth == 1:
                archive.read(1)  # Damage in the download around it is not the student's.
            try:
                folder = opener.open(archive)
            except Damaged as why:
                self.fates[archive] = f"cannot be read: {why}"
                raise _unreadable(path, why) from None
            self.fates[archive] = "an archive, which was opened"
            inside = [(f"{archives.stem(path)}/{inner}", _own(path, file)) for inner, file in self._usable(folder, "")]
            yield from inside
            yield from self._unpack([pair for pair in inside if is_archive(pair[0])], opener, depth + 1)


def _own(archive: str, file: File) -> File:
    """Damage in a student's own archive is theirs."""
    read = file.read

    def read_or_refuse(most: int) -> bytes:
        try:
            return read(most)
        except Damaged as why:
            raise _unreadable(archive, why) from None

    file.read = read_or_refuse
    return file


def _unreadable(archive: str, why: Damaged) -> Refused:
    return Refused(Code.UNREADABLE, f"{archive} cannot be read: {why}.")
