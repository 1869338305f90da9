"""Decodes what a guest sends. The student's code may have written any of it, so nothing passes unchecked."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

from grader.common.text import printable
from grader.core.ending import Edit, Ending, Miss, MoveLine, Observation, Output, Place, Survey
from grader.core.protocol import HOSTS_OWN, Blocker, Cause, Note, Requirement, Stop
from grader.core.report import CallInProgress, Frame
from grader.languages.output import shown_output, without_addresses

MOST_CHARACTERS = 2**20
_MOST_FRAMES = 8
_MOST_STEPS = 20_000
_LARGEST_NUMBER = 2**53

T = TypeVar("T")


class Malformed(Exception):
    """The grader's own guest code never sends this."""


class PassedOver(NamedTuple):
    ending: Ending


class Statement(NamedTuple):
    """The top-level statement that is now running. There is none when `file` is None."""

    file: str | None = None
    number: int = 0
    line: int = 0


class Compiled(NamedTuple):
    """A new instance has compiled the code, which one that is used again need not do."""


class Calling(NamedTuple):
    """Loading is over, and the function is about to be called."""


_Note = Ending | PassedOver | Statement | Compiled | Calling | Observation | Survey


class Decoder:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._files = files
        self._line_counts: dict[str, int] = {}
        self._last: tuple[str, _Note] | None = None

    def decode(self, message: str, alphabet: str) -> tuple[str, _Note | None]:
        if len(message) > MOST_CHARACTERS:
            raise Malformed
        operations, has_note, text = message.partition("\n")
        if operations.strip(alphabet):
            raise Malformed
        if not has_note:
            return operations, None
        try:
            if not (self._last and self._last[0] == text):  # Most cases end just as the one before did.
                ((kind, body),) = _of(dict, json.loads(text)).items()
                self._last = text, self._note(kind, body)
            return operations, self._last[1]
        except (ValueError, TypeError, RecursionError):
            raise Malformed from None

    def _note(self, kind: str, body: Any) -> _Note:
        match Note(kind), body:
            case Note.END, dict():
                return self._ending(body)
            case Note.WARNING, dict():
                return PassedOver(self._ending(body))
            case Note.STATEMENT, None:
                return Statement()
            case Note.STATEMENT, [file, number, line]:
                return Statement(self._file(file), _number(number), _number(line))
            case Note.COMPILED, True:
                return Compiled()
            case Note.CALLING, True:
                return Calling()
            case Note.PRINT_FAILED, dict():
                return PassedOver(self._ending(body)._replace(is_of_a_print=True))
            case Note.SURVEY, dict():
                return self._survey(body)
            case Note.SEEN, dict():
                return self._observation(body)
        raise Malformed

    def _ending(self, body: dict[str, Any]) -> Ending:
        if (stop := Stop(_of(str, body.get("stop", "returned")))) in HOSTS_OWN:
            raise Malformed
        return Ending(
            stop,
            subject=_text(body.get("subject", "")),
            detail=_text(body.get("detail", "")),
            cause=None if body.get("cause") is None else Cause(_text(body["cause"])),
            frames=self._frames(body),
            output=_output(body),
            entry=self._file(body["entry"]) if "entry" in body else None,
            parameters=_text(body.get("parameters", "")),
            needed=_text(body.get("needed", "")),
            candidates=tuple(map(self._file, _list(body.get("candidates", []), len(self._files)))),
            needed_from_main=_of(bool, body.get("needed_from_main", False)),
            definition=next((Place(each.file, each.line) for each in self._frames(body, "definition")), None),
            is_placed=_of(bool, body.get("is_placed", True)),
            total=_number(body["total"]) if "total" in body else None,
            was_started=_of(bool, body.get("was_started", False)),
            near_miss=_text(body.get("near_miss", "")),
            has_read=_of(bool, body.get("has_read", True)),
            missed=tuple(map(self._miss, _rows(body["missed"], len(Requirement)))) if "missed" in body else None,
            shares_state=_of(bool, body.get("shares_state", False)),
        )

    def _place(self, file: object, line: object) -> Place:
        path = self._file(file)
        return Place(path, _number(line, 1, self._lines(path)))

    def _lines(self, path: str) -> int:
        if path not in self._line_counts:
            self._line_counts[path] = self._files[path].count("\n") + 1
        return self._line_counts[path]

    def _survey(self, body: dict[str, Any]) -> Survey:
        edits = [
            Edit(
                Cause(_of(str, cause)), self._place(file, line), tuple(map(_patch, _list(patches, 200))), _of(bool, ran)
            )
            for ran, cause, file, line, patches in _rows(body.get("edits", []), _MOST_STEPS)
        ]
        moves = [
            MoveLine(
                self._place(file, line),
                None if blocker is None else Blocker(_of(str, blocker)),
                _number(at, 0, self._lines(file)),
            )
            for file, line, blocker, at in _rows(body.get("moves", []), _MOST_STEPS)
        ]
        return Survey(tuple(edits), tuple(moves))

    def _miss(self, row: list[Any]) -> Miss:
        requirement, file, line = row
        frames = () if file is None else (Frame(self._file(file), _number(line, 1), ""),)
        return Miss(Requirement(_of(str, requirement)), frames)

    def _observation(self, body: dict[str, Any]) -> Observation:
        calls: list[CallInProgress] = []
        for caller, line, file, text in _rows(body.get("calls", []), _MOST_STEPS):
            # A caller comes before its callee, so a chain of them always ends.
            calls.append(
                CallInProgress(_number(caller, -1, len(calls) - 1), _number(line), self._file(file), _text(text))
            )
        steps = [
            (_number(call, -1, len(calls) - 1), _number(line))
            for call, line in _rows(body.get("steps", []), _MOST_STEPS)
        ]
        return Observation(
            self._frames(body), _output(body), _of(bool, body.get("is_final", True)), tuple(calls), tuple(steps)
        )

    def _frames(self, body: dict[str, Any], key: str = "frames") -> tuple[Frame, ...]:
        # A frame from `compile(..., "elsewhere.py")` is no forgery, but there is no line to show for it.
        return tuple(
            Frame(file, _number(line, 1), _text(call), _number(folded))
            for file, line, call, folded in _rows(body.get(key, []), _MOST_FRAMES)
            if _of(str, file) in self._files
        )

    def _file(self, value: object) -> str:
        if _of(str, value) not in self._files:
            raise Malformed
        return str(value)


def _patch(row: Any) -> tuple[int, int, str]:
    """Its text goes back to the guest, and is never shown."""
    start, end, text = _of(list, row)
    return _number(start), _number(end), _of(str, text)


def _of(kind: type[T], value: object) -> T:
    if type(value) is not kind:
        raise Malformed
    return value


def _list(value: object, most: int) -> list[Any]:
    items = _of(list, value)
    if len(items) > most:
        raise Malformed
    return items


def _rows(value: object, most: int) -> list[list[Any]]:
    return [_of(list, row) for row in _list(value, most)]


def _number(value: object, least: int = 0, most: int = _LARGEST_NUMBER) -> int:
    number = _of(int, value)
    if not least <= number <= most:
        raise Malformed
    return number


def _text(value: object) -> str:
    return printable(without_addresses(_of(str, value)[:300]))


def _output(body: dict[str, Any]) -> Output:
    return shown_output(_of(str, body.get("printed", "")), _number(body.get("written", 0)))
