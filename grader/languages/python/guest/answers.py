"""Turns moves that are returned into pops and pushes, as its base class does for those that are printed."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from grader.core.protocol import Reading, Stop, Way
from grader.languages.printed import CHUNK_BYTES, Meanings, Move, PrintedMoves

from . import frames
from .recorder import HostRecorder
from .stack import Stack
from .tracing import Tracer


@cache
def _remembered(*reading: object) -> Meanings:
    return Meanings()


class Reader(PrintedMoves):
    _recorder: HostRecorder

    def __init__(self, reading: Reading, start: Iterable[Iterable[int]], n: int, recorder: HostRecorder) -> None:
        known = Meanings() if reading.get("is_loose") else _remembered(reading["move"], reading["total"], reading["by"])
        super().__init__(reading, start, n, recorder, known)

    def finish_printing(self) -> None:
        self._recorder.console.drain()
        super().finish_printing()
        self._recorder.console.listener = None

    def _place(self, label: object, whole: object) -> int:
        if (place := self._place_named(label.name if isinstance(label, Stack) else label)) is None:
            shown = (label, whole) if isinstance(whole, str) else (frames.brief(label), frames.brief(whole))
            self._reject(Stop.UNKNOWN_LABEL, *map(str, shown))
        return place

    def take_result(self, result: object, tracer: Tracer | None) -> None:
        if self._reading["returns_total"] and not self._is_loose:
            is_whole = type(result) in (int, float) and 0 <= result < 2**53 and result % 1 == 0  # type: ignore[operator]
            self.facts |= {"total": int(result)} if is_whole else {"subject": frames.brief(result)}  # type: ignore[call-overload]
        if self._reading["by"] != Way.RETURNING:
            return
        self._recorder.whereabouts = tracer.origin_of(result) if tracer else []
        takes_text = bool(self._reading["move"] or self._is_loose)
        if isinstance(result, str) and takes_text:
            start = 0
            while start < len(result):
                end = result.find("\n", start + CHUNK_BYTES) + 1 or len(result)
                self._take_lines(result[start:end].encode(errors="replace").split(b"\n"), are_moves=True)
                start = end
        elif isinstance(result, str | bytes) or not (hasattr(result, "__iter__") or hasattr(result, "__getitem__")):
            self._reject(Stop.WRONG_RESULT, "", frames.brief(result))
        else:
            self.make(self._each(result, tracer, takes_text))

    def _each(self, moves: Any, tracer: Tracer | None, takes_text: bool) -> Iterator[Move]:
        recorder = self._recorder
        known: dict[object, Move] = {}
        for each in moves:
            if tracer:
                recorder.whereabouts = tracer.origin_of(each)
            key = tuple(each) if type(each) is list else each
            try:
                meaning = known[key]
            except (KeyError, TypeError):
                if isinstance(each, str) and takes_text:
                    self._take_text(each)
                    continue
                meaning = self._read_move(each)
                if not self._is_loose:
                    known[key] = meaning
            yield meaning

    def _take_text(self, text: str) -> None:
        before = self.stated
        self._take_lines(text.encode(errors="replace").split(b"\n"), are_moves=True)
        if self.stated == before and text.strip() and not self._is_loose:
            self._reject(Stop.WRONG_SHAPE, "", repr(text[:100]))

    def _read_move(self, move: Any) -> Move:
        is_sequence = isinstance(move, tuple | list) and len(move) in (2, 3)
        if is_sequence and self._is_loose and (meaning := self._read_loosely(" ".join(map(frames.brief, move[-2:])))):
            return meaning
        is_flat = is_sequence and not any(type(part) in (tuple, list) for part in move)
        if self._is_loose or not is_flat or (len(move) == 3 and type(move[0]) is not int):
            self._reject(Stop.WRONG_SHAPE, "", frames.brief(move))
        return self._place(move[-2], move), self._place(move[-1], move), move[0] if len(move) == 3 else None
