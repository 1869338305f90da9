"""Finds the downloads in a source, and tells a folder that holds a class from one that is a student's own."""

import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.course import names, results, sites
from grader.course.download import archives
from grader.course.download.archives import Damaged, Opener, is_archive
from grader.course.sites.site import Part, Site
from grader.exercise.model import Exercise
from grader.submission.model import Refused
from grader.submission.tree import (
    ENVIRONMENT,
    EXERCISE_COPY,
    File,
    Folder,
    Node,
    file_on_disk,
    folder_on_disk,
    is_source,
)

_DEEPEST = 6
_MOST_SIDE_BY_SIDE = 60
_LOOKED_AT = 50
_MORE_THAN_ONE_STUDENT_WRITES = 5
_OF_A_REPOSITORY = re.compile(
    r"\.git(hub|ignore)?|\.grader-starter\.json|pytest\.ini|pyproject\.toml|requirements\.txt"
)
_NOBODYS = re.compile(r"(?i)readme(\.\w+)?|index\.html?|.*\.(csv|tsv|xlsx?)")
_SHEET_WORD = re.compile(r"\d|grad|mark|score|not[ae]|roster|list|student|sheet|result|adjust")


class Download(NamedTuple):
    site: Site
    folder: Folder
    parts: list[Part]


class Survey(NamedTuple):
    downloads: list[Download]
    set_aside: list[tuple[Node, str]]
    """With the reason for each."""

    @property
    def people(self) -> set[str]:
        return {part.sender.key for download in self.downloads for part in download.parts if part.sender}

    def extend(self, other: "Survey") -> None:
        self.downloads.extend(other.downloads)
        self.set_aside.extend(other.set_aside)


class Surveyor:
    """`is_student` says whether the sheet has a row for a name. Where there is a sheet, nothing tells better."""

    def __init__(
        self,
        exercise: Exercise,
        site: Site | None,
        other_inputs: list[Path],
        is_student: Callable[[str], bool],
        open_files: ExitStack,
    ) -> None:
        self._exercise = exercise
        self._site = site
        self._other_inputs = {path.resolve() for path in other_inputs}
        self._is_student = is_student
        self._opener = Opener(archives.DOWNLOAD, open_files)

    def survey(self, source: Path) -> Survey:
        location = source.resolve()
        try:
            top = folder_on_disk(location.name, location) if source.is_dir() else file_on_disk(source.name, location)
            folder = self._opened(top)
            survey = self._survey(folder, 0)
            if _is_starter(folder) and self._is_one_students(top, folder, survey, is_alone=True):
                return Survey([Download(sites.PLAIN, folder, sites.PLAIN.parts(folder, [top], insisted=True))], [])
            return survey
        except Damaged as why:
            advice = "; for one file, use `grader check`" if is_source(source.name) else ""
            raise UsageError(f"{source} cannot be read: {why}{advice}") from None

    def _opened(self, node: Node) -> Folder:
        folder = self._opener.open(node) if isinstance(node, File) else node
        assert isinstance(folder, Folder)
        return folder

    def _survey(self, folder: Folder, depth: int) -> Survey:
        survey = Survey([], [])
        reasons = [(node, self._reason_to_set_aside(node)) for node in folder.children]
        survey.set_aside.extend(pair for pair in reasons if pair[1])
        nodes = [node for node, reason in reasons if not reason]
        site, parts = sites.recognise(folder, nodes, self._site)
        if parts:
            survey.downloads.append(Download(site, folder, parts))
        claimed = {part.top for part in parts}
        rest = [node for node in nodes if node not in claimed]
        nobodys = dict.fromkeys(filter(self._is_nobodys, rest))
        survey.set_aside.extend((node, "a sheet or a page that lies beside the submissions") for node in nobodys)
        rest = [node for node in rest if node not in nobodys]
        classes = self._classes_among(rest, depth)
        for inner in classes.values():
            survey.extend(inner)
        if rest := [node for node in rest if node not in classes]:
            survey.downloads.append(Download(sites.PLAIN, folder, sites.PLAIN.parts(folder, rest, insisted=True)))
        return survey

    def _reason_to_set_aside(self, node: Node) -> str:
        if node.location in self._other_inputs:
            return "the exercise, the sheet or the results of this run"
        if isinstance(node, Folder) and not node.junk:
            if node.location and results.is_results_folder(node.location):
                return "the results of an earlier run"
            if re.search(r"(?i)(\b|_)(v?env|conda)|virtualenv", node.name) and node.is_environment:
                return ENVIRONMENT
        return node.junk

    def _is_nobodys(self, node: Node) -> bool:
        if not isinstance(node, File) or is_source(node.name) or not _NOBODYS.fullmatch(node.name):
            return False
        words = [word for word in names.personal_words(_stem(node)) if not _SHEET_WORD.search(word)]
        is_named_after_somebody = len(words) == len(names.words(_stem(node))) > 1
        return not (is_named_after_somebody or self._is_student(_stem(node)))

    def _classes_among(self, nodes: list[Node], depth: int) -> dict[Node, Survey]:
        holders = [node for node in nodes if isinstance(node, Folder) or is_archive(node.name)]
        loose = sum(isinstance(node, File) and is_source(node.name) for node in nodes)
        # A folder called "late" may lie among any number of students. Whole downloads lie among few.
        nameless = [node for node in holders if isinstance(node, Folder) and not names.personal_words(node.name)]
        looked_at = holders if len(holders) + loose <= _MOST_SIDE_BY_SIDE else nameless[:_MOST_SIDE_BY_SIDE]
        surveys, own = {}, []
        for node in looked_at if depth < _DEEPEST else ():
            if not self._is_student(_stem(node)):
                with suppress(Refused, Damaged, OSError):  # Then it is a student's, and is reported as theirs.
                    inner = self._survey(folder := self._opened(node), depth + 1)
                    surveys[node] = inner
                    if self._is_one_students(node, folder, inner, is_alone=len(holders) + loose == 1):
                        own.append(node)
        answers = {node: self._answers(inner) for node, inner in surveys.items()}
        # With a hanoi.py in it, a named folder is somebody's own, and then its like are too.
        are_students = any(() in found and names.personal_words(_stem(node)) for node, found in answers.items())
        surveys = {node: inner for node, inner in surveys.items() if node not in own}
        classes = {
            node: inner for node, inner in surveys.items() if self._is_class(node, inner, answers[node], are_students)
        }
        # One student's folder must not pass for a class, whatever the files in it are called.
        others = len(holders) - len(classes) + loose
        people = len(set().union(*(inner.people for inner in classes.values())))
        named = len({words for node in classes if (words := names.personal_words(_stem(node)))})
        if (others and people <= others) or people == 1 < named:
            return {node: inner for node, inner in classes.items() if node in nameless}
        # Beside a section, a folder whose answers are all named after people is one too.
        small = (node for node, inner in surveys.items() if classes and node not in classes)
        return classes | {node: surveys[node] for node in small if all(answers[node] or [()])}

    def _is_one_students(self, node: Node, folder: Folder, inner: Survey, *, is_alone: bool) -> bool:
        """A repository, or a named folder with its own answer. Its subfolders may look like anything."""
        name = set(names.personal_words(_stem(node)))
        near = [part.node for each in inner.downloads if each.folder is folder for part in each.parts][:_LOOKED_AT]
        has_answer = any(set(names.personal_words(_stem(each))) <= name and self._holds_solution(each) for each in near)
        is_repository, is_starter = _is_repository(folder), _is_starter(folder)
        if not (is_repository or (name and has_answer)):
            return False
        if is_repository and (has_answer or is_starter) and not is_alone:
            return True
        # An instructor may keep the class in a repository too, or beside a model answer.
        nodes = [part.node for each in inner.downloads for part in each.parts][:_LOOKED_AT]
        if any(each.site is not sites.PLAIN for each in inner.downloads) or any(
            map(self._is_student, map(_stem, nodes))
        ):
            return False
        if is_starter:
            nodes = [each for each in nodes if _is_repository(each) or not _has_exercise(each)]
        answers = [names.personal_words(_stem(each)) for each in nodes if self._holds_solution(each)]
        people = {words for words in answers if not set(words) <= name}
        if len(people) > 1 and (is_alone or sum(map(_is_repository, nodes)) > 1):
            return False
        return len(people if is_repository else answers) < _MORE_THAN_ONE_STUDENT_WRITES

    def _is_class(self, node: Node, inner: Survey, answers: list[tuple[str, ...]], are_students: bool) -> bool:
        if any(each.site is not sites.PLAIN or each.folder.path != node.path for each in inner.downloads):
            return True
        stems = [_stem(part.node) for download in inner.downloads for part in download.parts][:_LOOKED_AT]
        people = set(filter(None, answers))
        if any(map(self._is_student, stems)) or len(answers) >= _MORE_THAN_ONE_STUDENT_WRITES:
            return True
        if names.personal_words(_stem(node)):
            return len(people) > 1 and not are_students
        # A folder called "submissions" is nobody's, unless what is in it is just as nameless.
        return len(people) > 1 or (all(answers) and any(map(names.personal_words, stems)))

    def _answers(self, inner: Survey) -> list[tuple[str, ...]]:
        """For each thing in it that holds an answer, the words of its name that may be somebody's."""
        nodes = [part.node for download in inner.downloads for part in download.parts][:_LOOKED_AT]
        return [names.personal_words(_stem(node)) for node in nodes if self._holds_solution(node)]

    def _holds_solution(self, node: Node) -> bool:
        if is_archive(node.name):
            return True
        with suppress(Refused, Damaged, OSError):
            files = [file for _, file in node.files()] if isinstance(node, Folder) else [node]
            sources = [file for file in files if isinstance(file, File) and is_source(file.name)][:_LOOKED_AT]
            return any(self._exercise.seems_answered_in(file.read(2**18).decode("latin-1")) for file in sources)
        return False


def _children(node: Node) -> list[Node]:
    with suppress(Refused, Damaged, OSError):
        return node.children if isinstance(node, Folder) else []
    return []


def _is_repository(node: Node) -> bool:
    return any(_OF_A_REPOSITORY.fullmatch(child.name) for child in _children(node))


def _has_exercise(node: Node) -> bool:
    folder, file = EXERCISE_COPY.split("/")
    return any(each.name == file for child in _children(node) if child.name == folder for each in _children(child))


def _is_starter(node: Node) -> bool:
    inside = (child for child in _children(node) if not child.junk and not _is_repository(child))
    return _is_repository(node) and (_has_exercise(node) or any(map(_has_exercise, inside)))


def _stem(node: Node) -> str:
    return node.name if isinstance(node, Folder) else archives.stem(node.name)
