"""Reads what the compiler says."""

import posixpath
import re
from collections.abc import Container
from typing import NamedTuple

UNIT = "/build/unit.cpp"
_LINE = re.compile(
    r"(?m)^(?:In file included from )?(?P<path>/.+?):(?P<line>\d+):"
    r"(?:(?P<column>\d+):(?P<ranges>(?:\{[\d:-]+\})*):? (?:fatal )?(?P<level>error|warning|note): (?P<message>.*))?$"
)
_INCLUDED = re.compile(r"(?m)^\.+ (/.+)$")
_RANGE = re.compile(r"(\d+):(\d+)-(\d+):(\d+)")
_FLAG = re.compile(r" \[(?:-Werror,)?-W([\w+-]+)\]$")
_LEADS_TO_IT = re.compile("requested here|required here|to match").search


class Location(NamedTuple):
    path: str
    """As the compiler sees it."""
    line: int
    column: int
    """In bytes, from 1."""

    @property
    def is_in_library(self) -> bool:
        return self.path.startswith(("/usr/", "/grader/"))


class Remark(NamedTuple):
    location: Location
    message: str


class Diagnostic(NamedTuple):
    is_error: bool
    location: Location
    message: str
    flag: str
    """The name of the warning that it is, if any."""
    ranges: list[tuple[Location, Location]]
    """What the compiler would underline."""
    notes: list[Remark]
    included_from: list[Location]
    """The innermost first."""

    @property
    def is_about_the_call(self) -> bool:
        """Whether it is in the grader's own call, which comes after the student's file."""
        return self.location.path == UNIT or self.location.path.startswith("/grader/calling")

    @property
    def involves_library(self) -> bool:
        return self.location.is_in_library or any(note.location.is_in_library for note in self.notes)

    def location_among(self, paths: Container[str]) -> Location | None:
        """Its own; or for one that is inside a header, the line that led there."""
        leading = [note.location for note in self.notes if _LEADS_TO_IT(note.message)]
        # The brace that was never closed says more than the end of the file does.
        is_unclosed = self.message.startswith("expected '}'")
        ordered = [*leading, self.location] if is_unclosed else [self.location, *leading]
        return next((each for each in (*ordered, *self.included_from) if each.path in paths), None)


def read(said: str) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    included_from: list[Location] = []
    for match in _LINE.finditer(said):
        location = Location(match["path"], int(match["line"]), int(match["column"] or 1))
        if not match["level"]:
            included_from.insert(0, location)
            continue
        if match["level"] != "note":
            found.append(_diagnostic(match, location, included_from))
        elif found:
            found[-1].notes.append(Remark(location, match["message"]))
        included_from = []
    return found


def _diagnostic(match: re.Match[str], location: Location, included_from: list[Location]) -> Diagnostic:
    ranges = []
    for numbers in _RANGE.findall(match["ranges"]):
        line, column, last_line, end_column = map(int, numbers)
        ranges.append((Location(location.path, line, column), Location(location.path, last_line, end_column)))
    flag = _FLAG.search(match["message"])
    message = _FLAG.sub("", match["message"])
    return Diagnostic(match["level"] == "error", location, message, flag[1] if flag else "", ranges, [], included_from)


def included(said: str) -> set[str]:
    return set(map(posixpath.normpath, _INCLUDED.findall(said)))


def other_lines(said: str) -> str:
    return _INCLUDED.sub("", _LINE.sub("", said)).strip()
