"""Watchers that say where the code is."""

import sys
from contextlib import ExitStack
from types import FrameType
from typing import Any

from grader.core.words import Way
from grader.languages.calls import Moment
from grader.languages.python.protocol import Note

from .. import endings
from ..endings import Entries
from ..monitor import Monitor
from ..recorder import Facts
from ..run import Observer, Run
from . import clues, frames
from .origins import Origins

_TOOL = 4
_MOST_TRACED_MOVES = 5000


class Watcher(Observer):
    def __init__(self, cleanup: ExitStack) -> None:
        self._monitor = cleanup.enter_context(Monitor(_TOOL))
        cleanup.callback(sys.settrace, None)
        self._run: Run | None = None

    def before_loading(self, run: Run) -> None:
        self._run = run

    @property
    def run(self) -> Run:
        assert self._run
        return self._run

    def before_call(self) -> None:
        if self.run.console.listener:
            self.run.console.buffer_by_line()

    def _send(self, record: Facts) -> None:
        self.run.recorder.flush({Note.RECORD: record | self.run.output()})


class StepsWatcher(Watcher):
    """Notes where each operation from `first` up to `last` came from; or else where the run ended."""

    def before_loading(self, run: Run) -> None:
        super().before_loading(run)
        _, self._first, self._last = run.request["watch"]
        self._tree = frames.Arguments(self._monitor, run.loader.own_codes()).new_tree()
        self._steps: list[Moment] = []
        self._origins: Origins | None = None
        self._origin: Entries | None = None
        self._has_sent = False
        if self._first < self._last:
            run.recorder.watch(self._after_operation)

    def before_call(self) -> None:
        super().before_call()
        run = self.run
        if run.reader and run.request["reading"]["by"] == Way.RETURNING:
            if run.request["target_moves"] <= _MOST_TRACED_MOVES:
                self._origins = Origins(run.source)
                self._origins.start()
            run.reader.on_value = self._on_returned_value

    def before_ending(self, facts: Facts, error: BaseException | None) -> None:
        sys.settrace(None)
        if self._has_sent:
            return
        run = self.run
        cause = run.loader.root_cause(error) if error else None
        entries = endings.own_entries(cause, run.source) if cause else self._calls() if facts else []
        record = {"last": self._tree.add(entries), "calls": self._tree.calls, "steps": self._steps}
        self._send(record | {"clue": clues.clue(run, facts, cause), "needed": clues.needed_name(error, cause)})

    def _on_returned_value(self, value: object) -> None:
        self._origin = self._origins.of(value) if self._origins else []

    def _calls(self) -> Entries:
        if self._origin is not None:
            return self._origin
        return frames.in_progress(self.run.source, sys._getframe(), known=self._tree.numbers)

    def _after_operation(self, count: int) -> None:
        if self._first < count <= self._last:
            self._steps.append(self._tree.add(self._calls()))
            if count == self._last:
                self._has_sent = True
                self._send({"calls": self._tree.calls, "steps": self._steps, "last": self._steps[-1]})


class StallWatcher(Watcher):
    """Keeps the host told where the code is, from operation `first` on, because a trap cannot say where it struck.

    It counts lines and not fuel, so that it names the same line on every machine.
    """

    _FIRST_CHECKPOINT, _ENOUGH_LINES = 16, 2**16

    def before_loading(self, run: Run) -> None:
        super().before_loading(run)
        _, self._first, self._last = run.request["watch"]
        self._arguments = frames.Arguments(self._monitor, run.loader.own_codes())
        self._seen: set[tuple[str, int]] = set()
        self._start_counting()
        run.recorder.watch(self._after_operation)

    def before_call(self) -> None:
        super().before_call()
        self._after_operation(0)

    def before_ending(self, facts: Facts, error: BaseException | None) -> None:
        sys.settrace(None)

    def _start_counting(self) -> None:
        self._lines = 0
        self._checkpoint = self._FIRST_CHECKPOINT
        self._recent: set[tuple[str, int]] = set()

    def _after_operation(self, count: int) -> None:
        if count == self._first:
            self._report(sys._getframe(), set())
            for frame, _ in frames.in_progress(self.run.source, sys._getframe()):
                frame.f_trace = self._on_line
            sys.settrace(self._on_call)
        elif self._first < count <= self._last:
            self.run.recorder.flush()  # At once, since a trap loses whatever has not been sent.
            self._start_counting()

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if self.run.source.is_own_frame(frame) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        if event == "line":
            place = frame.f_code.co_filename, frame.f_lineno
            self._lines += 1
            self._recent.add(place)
            if place not in self._seen:  # This very line may be the one that never ends.
                self._seen.add(place)
                self._report(frame, set())
            elif self._lines >= self._checkpoint:
                self._report(frame, self._recent)
                self._recent = set()
                self._checkpoint *= 2
        return self._on_line

    def _report(self, frame: FrameType, lines: set[tuple[str, int]]) -> None:
        tree = self._arguments.new_tree()
        last = tree.add(frames.in_progress(self.run.source, frame))
        is_final = bool(lines) and self._lines >= self._ENOUGH_LINES
        self._send({"calls": tree.calls, "last": last, "lines": sorted(lines), "is_final": is_final})
