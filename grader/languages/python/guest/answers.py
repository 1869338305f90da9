"""Turns moves that are returned into pops and pushes, as its base class does for those that are printed."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cache
from math import isfinite
from numbers import Real
from typing import Any

from grader.core.words import Stop, Way
from grader.exercise.answers import Reading
from grader.languages.printed import CHUNK_BYTES, Meanings, Move, PrintedMoves, Recorder

from .stack import Stack
from .values import brief

_LARGEST_NUMBER = 10**40


@cache
def _remembered(*reading: object) -> Meanings:
    return Meanings()


class AnswerReader(PrintedMoves):
    def __init__(self, reading: Reading, start: Iterable[Iterable[int]], n: int, recorder: Recorder) -> None:
        known = Meanings() if reading["is_loose"] else _remembered(reading["move"], reading["total"], reading["by"])
        super().__init__(reading, start, n, recorder, known)
        self.in_place_of_total = ""
        """What was returned, if it should have been a number and was not."""
        self.on_value: Callable[[object], None] | None = None
        """Is shown the result, and each move in it, before that is read."""

    def take_result(self, result: Any) -> None:
        reading = self._reading
        if reading["returns_total"] and not reading["is_loose"]:
            if (total := _number(result)) is None:
                self.in_place_of_total = brief(result)
            else:
                self.total = total, None
        if reading["by"] != Way.RETURNING:
            return
        if self.on_value:
            self.on_value(result)
        if isinstance(result, str) and self._takes_text:
            self._take_long_text(result)
        elif isinstance(result, str | bytes) or not (hasattr(result, "__iter__") or hasattr(result, "__getitem__")):
            self._recorder.end(Stop.WRONG_RESULT, "", brief(result))
        else:
            self.make(self._moves_in(result))

    @property
    def _takes_text(self) -> bool:
        return bool(self._reading["move"] or self._reading["is_loose"])

    def _take_long_text(self, text: str) -> None:
        start = 0
        while start < len(text):
            end = text.find("\n", start + CHUNK_BYTES) + 1 or len(text)
            self._take_moves(text[start:end].encode(errors="replace").split(b"\n"))
            start = end

    def _moves_in(self, result: Any) -> Iterator[Move]:
        known: dict[object, Move] = {}
        on_value = self.on_value
        for each in result:
            if on_value:
                on_value(each)
            key = tuple(each) if type(each) is list else each
            try:
                move = known[key]
            except (KeyError, TypeError):
                if isinstance(each, str) and self._takes_text:
                    self._take_one_text(each)
                    continue
                move = self._read_move(each)
                if not self._reading["is_loose"] and isinstance(key, tuple):
                    known[key] = move
            yield move

    def _take_one_text(self, text: str) -> None:
        before = self.stated
        self._take_long_text(text)
        if self.stated == before and text.strip() and not self._reading["is_loose"]:
            self._recorder.end(Stop.WRONG_SHAPE, "", repr(text[:100]))

    def _read_move(self, move: Any) -> Move:
        found = None
        if isinstance(move, tuple | list) and len(move) in (2, 3):
            *items, source, target = move
            if self._reading["is_loose"]:
                found = self._read_loosely(f"{brief(source)} {brief(target)}")
            elif not any(type(part) in (tuple, list) for part in move) and None not in map(_number, items):
                found = self._stack_of(source, move), self._stack_of(target, move), _number(items[0]) if items else None
        if not found:
            self._recorder.end(Stop.WRONG_SHAPE, "", brief(move))
        return found

    def _stack_of(self, label: object, move: object) -> int:
        name = label.name if isinstance(label, Stack) else label
        if isinstance(name, str):
            stack = self._stack_named(str.__str__(name))  # A member of an enum stands for its value.
        else:
            number = _number(name)
            stack = None if number is None else self._stack_named(str(number))
        if stack is None:
            self._recorder.end(Stop.UNKNOWN_LABEL, brief(label), brief(move))
        return stack


def _number(value: object) -> float | None:
    """As a plain int or float. 7.0 is 7, and True is no number."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        return None
    if not (isinstance(value, int) or isfinite(value)) or abs(value) > _LARGEST_NUMBER:  # type: ignore[operator]
        return None
    whole = int(value)  # type: ignore[arg-type]
    return whole if whole == value else float(value)
