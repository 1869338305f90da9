"""One source file as it is handed to the compiler, with whatever help it has needed."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from grader.core.program import Ending
from grader.languages.cpp.diagnostics import Location

RENAMED = "__own_"
"""What goes before a name that would meet the library's."""
_HOME = "/student/"


class Patch(NamedTuple):
    """Takes the place of some bytes of a file. It never adds or removes a line."""

    path: str
    start: int
    end: int
    text: str


class Unit(NamedTuple):
    path: str
    texts: dict[str, bytes]
    """Of every file that it might include, by path."""
    is_c: bool
    has_call: bool = False
    """Whether the exercise's call, or the start of a script, follows it."""
    passes_texts: bool = False
    """For a call in C: whether a label is a `char *`, and not a `char`."""

    # The rest is help. With the defaults, the file is compiled as it was written.
    standard: int = 17
    aliases: tuple[tuple[str, str], ...] = ()
    """For each include that was not found, the path of the file that stands for it. That is empty if none is needed."""
    renamed: tuple[str, ...] = ()
    early_headers: tuple[str, ...] = ()
    """Those that the file has left out, or that must be read before a name is changed."""
    synonyms: tuple[tuple[str, str], ...] = ()
    """Names of the library that are to stand for others."""
    has_library: bool = False
    """Whether the usual standard headers are supplied."""
    uses_std: bool = False
    excused: tuple[Ending, ...] = ()
    """Errors that any compiler would give, and that a call can do without."""

    def offset_of(self, location: Location) -> int:
        lines = self.texts[location.path].split(b"\n", location.line - 1)
        return sum(len(line) + 1 for line in lines[:-1]) + location.column - 1

    def word_at(self, location: Location) -> str:
        """Empty if it is not in one of these files, or no word begins there."""
        if location.path not in self.texts:
            return ""
        word = re.compile(rb"\w*").match(self.texts[location.path], self.offset_of(location))
        return word[0].decode() if word else ""

    def inserting(self, location: Location, text: str, *, replaced_bytes: int = 0) -> Patch:
        offset = self.offset_of(location)
        return Patch(location.path, offset, offset + replaced_bytes, text)

    def patched(self, patches: Iterable[Patch]) -> "Unit":
        by_path = defaultdict(list)
        for patch in sorted(set(patches)):
            by_path[patch.path].append(patch)
        texts = dict(self.texts)
        for path, in_order in by_path.items():
            texts[path] = spliced(texts[path], ((each.start, each.end, each.text) for each in in_order))
        return self._replace(texts=texts)


class Help(NamedTuple):
    """A unit with one more kind of help."""

    unit: Unit
    is_certain: bool
    """If not, the help is kept only if the compiler then gets further."""


def spliced(source: bytes, changes: Iterable[tuple[int, int, str]]) -> bytes:
    """Each change is a start, an end and the text to put there. They must be in order."""
    pieces, done = [], 0
    for start, end, text in changes:
        pieces += [source[done:start], text.encode()]
        done = end
    return b"".join([*pieces, source[done:]])


def path_of(name: str) -> str:
    """Where the compiler finds a file of the submission."""
    return posixpath.normpath(_HOME + re.sub(r'["\\:]|\.\./', "_", name))
