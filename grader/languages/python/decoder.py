"""Decodes what a guest sends. The student's code may have written any of it, so nothing passes unchecked."""

import json
from collections.abc import Mapping
from math import isfinite
from typing import Any, NamedTuple, TypeVar

from grader.common.text import printable
from grader.core.program import CourseError, Ending, Output, Place, Total
from grader.core.words import Stop
from grader.languages.output import shown_tail, without_addresses
from grader.languages.python.protocol import MOST_WARNINGS, Note

MOST_CHARACTERS = 2**20
HOSTS_OWN = (Stop.FUEL, Stop.OPERATIONS, Stop.BLOCKED, Stop.CRASH, Stop.FORGERY, Stop.DISMISSED, Stop.DOES_NOT_COMPILE)
"""No guest can say these."""
_LARGEST_NUMBER = 2**53

T = TypeVar("T")


class Malformed(Exception):
    """The grader's own guest code never sends this."""


class End(NamedTuple):
    """The last note of a run."""

    ending: Ending
    shares_state: bool = False
    """Whether the code could have changed something that a later run would find."""
    has_demo: bool = False
    """Whether running the file as a program could differ from importing it."""


class TopLevelStatement(NamedTuple):
    number: int
    place: Place


class Decoder:
    def __init__(self, files: Mapping[str, str], course_files: Mapping[str, str]) -> None:
        """Both are texts by the names that the guest uses."""
        self._own_lines = {path: text.count("\n") + 1 for path, text in files.items()}
        self._course_lines = {path: text.count("\n") + 1 for path, text in course_files.items()}
        self._last: tuple[str, object] | None = None

    def decode(self, message: str, alphabet: str) -> tuple[str, object]:
        """The operations, and the note or None."""
        if len(message) > MOST_CHARACTERS:
            raise Malformed
        operations, has_note, note = message.partition("\n")
        if operations.strip(alphabet):
            raise Malformed
        if not has_note:
            return operations, None
        if not self._last or self._last[0] != note:  # Most cases end just as the one before did.
            self._last = note, self._decode_note(note)
        return operations, self._last[1]

    def _decode_note(self, note: str) -> object:
        try:
            ((kind, body),) = of_type(dict, json.loads(note)).items()
            return self.note(Note(kind), body)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise Malformed from None

    def note(self, kind: Note, body: Any) -> object:
        if kind is Note.STATEMENT:
            number, place = of_type(list, body)
            return TopLevelStatement(whole(number), _place(place, self._own_lines | self._course_lines))
        if kind is not Note.END:
            raise Malformed
        rows = sequence(of_type(dict, body).get("skipped", []), MOST_WARNINGS)
        skipped = tuple(self._ending(of_type(dict, row)) for row in rows)
        if not all(each.place for each in skipped):
            raise Malformed
        ending = self._ending(body)._replace(skipped=skipped)
        return End(ending, of_type(bool, body.get("shares_state", False)), of_type(bool, body.get("has_demo", False)))

    def _ending(self, body: dict[str, Any]) -> Ending:
        stop = Stop(of_type(str, body.get("stop", "returned")))
        if stop in HOSTS_OWN or (stop is Stop.COURSE_FAULT and not self._course_lines):
            raise Malformed
        return Ending(
            stop,
            subject=text(body.get("subject", "")),
            detail=text(body.get("detail", "")),
            place=self.place(body["place"]) if body.get("place") else None,
            total=_total(body["total"]) if body.get("total") else None,
            output=output(body),
            course_error=self._course_error(body["course_error"]) if "course_error" in body else None,
        )

    def _course_error(self, row: object) -> CourseError:
        place, is_plainly_the_students = of_type(list, row)
        file, line = _place(place, self._course_lines)
        return CourseError(Place(file.rpartition("/")[2], line), of_type(bool, is_plainly_the_students))

    def place(self, row: object) -> Place:
        """In one of the student's files."""
        return _place(row, self._own_lines)

    def file(self, value: object) -> str:
        return self.place([value, 1]).file


def _place(row: object, line_counts: Mapping[str, int]) -> Place:
    file, line = of_type(list, row)
    if of_type(str, file) not in line_counts:
        raise Malformed
    # Code that is compiled under a file's name can claim any line of it.
    return Place(file, min(max(whole(line), 1), line_counts[file]))


def _total(row: object) -> Total:
    moves, n = of_type(list, row)
    return Total(_real(moves), None if n is None else _real(n))


def _real(value: Any) -> float:
    if type(value) not in (int, float) or abs(value) > 10**50 or not isfinite(value):
        raise Malformed
    number: float = value
    return number


def output(body: dict[str, Any]) -> Output:
    return Output(
        shown_tail(of_type(str, body.get("printed", ""))),
        whole(body.get("written", 0)),
        text(body.get("first_other_line", "")),
        text(body.get("near_miss", "")),
        of_type(bool, body.get("is_input_unread", False)),
        of_type(bool, body.get("has_input_run_out", False)),
    )


def of_type(kind: type[T], value: object) -> T:
    if type(value) is not kind:
        raise Malformed
    return value


def sequence(value: object, most: int) -> list[Any]:
    items = of_type(list, value)
    if len(items) > most:
        raise Malformed
    return items


def whole(value: object, least: int = 0, most: int = _LARGEST_NUMBER) -> int:
    number = of_type(int, value)
    if not least <= number <= most:
        raise Malformed
    return number


def text(value: object) -> str:
    return printable(without_addresses(of_type(str, value)[:300]))
