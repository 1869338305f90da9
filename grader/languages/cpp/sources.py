"""A submission's files as the compiler sees them, and the rule for two that define the same thing."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping

from grader.common.text import listed, printable, shorten
from grader.core.program import CourseError, Ending, Place
from grader.core.words import Code, Stop, Way
from grader.exercise.languages import C, is_header, language_of
from grader.exercise.model import Task
from grader.languages.cpp.diagnostics import Diagnostic
from grader.languages.cpp.failures import Broken
from grader.languages.cpp.syntax import SyntaxTree
from grader.languages.cpp.unit import RENAMED, Unit, path_of
from grader.submission.model import Refused

_MOST_UNITS = 20
_SHORTEST_STEM = 4  # `a.cpp` is part of too many names by chance.


class Sources:
    def __init__(self, files: Mapping[str, str], task: Task, *, all_as_cpp: bool) -> None:
        self._all_as_cpp = all_as_cpp or task.answer.by is Way.STACKS
        provided = {each.name: each.text for each in task.provides}
        own = {name: text for name, text in files.items() if posixpath.basename(name) not in provided}
        self.names = {path_of(name): name for name in own | provided}
        self.texts = {path_of(name): f"{text}\n".encode() for name, text in (own | provided).items()}
        self.own = list(map(path_of, own))
        self.provided = list(map(path_of, provided))
        self.compilable = [path for path in self.texts if not is_header(path)]
        self._task = task
        if len(self.compilable) > _MOST_UNITS:
            count = len(self.compilable)
            raise Refused(Code.SOURCE_LIMIT, f"There are {count:,} files to compile; the limit is {_MOST_UNITS}.")

    @property
    def mixes_languages(self) -> bool:
        return len({self.unit(path).is_c for path in self.compilable}) > 1

    def unit(self, path: str, *, has_call: bool = False) -> Unit:
        """As it was written."""
        is_c = (language_of(path) or self._task.language) == C and not self._all_as_cpp
        return Unit(path, self.texts, is_c, has_call)

    def syntax_tree(self, dumps: list[bytes], texts: Mapping[str, bytes]) -> SyntaxTree:
        """Of the files that `texts` has, by path."""
        names = {path: self.names[path] for path in texts}
        return SyntaxTree(dumps, {names[path]: text for path, text in texts.items()}, names)

    def is_named_by_exercise(self, path: str) -> bool:
        return file_name(path) == self._task.file.casefold()

    def the_one(
        self, paths: Collection[str], what: str, includes: Callable[[str, str], bool] = lambda *_: False
    ) -> str:
        """Of files that all define `what`: the exercise's own, or else the one that is no copy or test of another."""
        named = [path for path in paths if self.is_named_by_exercise(path) or path in self.provided] or list(paths)
        originals = [
            path for path in named if not any(is_copy(path, other) or includes(path, other) for other in named)
        ]
        left = sorted(originals or named, key=lambda path: (path.count("/"), path))
        if len({self.texts[path] for path in left}) > 1:
            raise Broken(Ending(Stop.SEVERAL_FILES, listed([self.names[path] for path in left]), printable(what)))
        return left[0]

    def syntax_error(self, unit: Unit, error: Diagnostic) -> Ending:
        """At the student's line that led to it."""
        location = error.location_among(self.own) or error.location_among(self.texts)
        path, line = location[:2] if location else (unit.path, self.texts[unit.path].rstrip().count(b"\n") + 1)
        written = b"".join(self.texts[path].split(b"\n")[line - 1 : line]).decode()
        return self.error_at(path, line, _plainly(error.message, written))

    def error_at(self, path: str, line: int, message: str) -> Ending:
        place = Place(self.names[path], max(line, 1)) if path in self.own else None
        ending = Ending(Stop.SYNTAX_ERROR, detail=printable(shorten(message.replace(RENAMED, ""), 300)), place=place)
        # It looks like something that the student lacks, but the exercise's own example may lack it too.
        return ending if place else ending._replace(course_error=CourseError(Place(self.names[path], line), True))


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1].casefold()


def is_copy(path: str, original: str) -> bool:
    """It has the other's name with something added, or in a subfolder."""
    if path == original or not path.startswith(posixpath.dirname(original) + "/"):
        return False
    stem, original_stem = (posixpath.splitext(file_name(each))[0] for each in (path, original))
    if stem == original_stem:
        return path.count("/") > original.count("/")
    if len(original_stem) >= _SHORTEST_STEM:
        return original_stem in stem
    return bool(re.search(rf"(?<![a-z]){re.escape(original_stem)}(?![a-z])", stem))


def is_backup(path: str, original: str) -> bool:
    """A copy with the very same name."""
    return file_name(path) == file_name(original) and is_copy(path, original)


def _plainly(message: str, line: str) -> str:
    if "'void'" in message and (pop := re.search(r"\bpop(_back)?\s*\(", line)):
        return f"in C++, {pop[0]}) gives nothing back; it is {'back' if pop[1] else 'top'}() that gives the item"
    return re.sub(r" \(aka '[^']*'\)|__2::", "", message)
