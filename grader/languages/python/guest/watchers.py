"""Slower ways to run a case, for when the host needs more than the trace. Each is called after every operation."""

import sys
from types import CodeType, FrameType
from typing import Any

from grader.core.protocol import Note

from . import frames
from .recorder import HostRecorder


class Eager:
    """Sends these operations one by one, since a trap loses whatever has not been sent."""

    def __init__(self, recorder: HostRecorder, first: int, last: int) -> None:
        self._recorder = recorder
        self._first, self._last = first, last

    def __call__(self, count: int) -> None:
        if self._first < count <= self._last:
            self._recorder.flush()


class Steps:
    """Notes the line and the calls in progress for the operations from `first` up to `last`."""

    def __init__(self, recorder: HostRecorder, first: int, last: int) -> None:
        self._recorder = recorder
        self._first, self._last = first, last
        self._numbers: dict[FrameType, int] = {}
        self._calls: list[tuple[int, int, str, str]] = []
        self._steps: list[tuple[int, int]] = []

    def __call__(self, count: int) -> None:
        if self._first < count <= self._last:
            entries = self._recorder.calls()
            self._steps.append(self._place(entries))
            if count == self._last:
                steps: dict[str, object] = {"calls": self._calls, "steps": self._steps}
                if len(self._steps) == 1:  # Not a replay, but the one operation that a finding is about.
                    steps |= {"frames": frames.folded(entries)} | self._recorder.console.summary()
                self._recorder.flush({Note.SEEN: steps})

    def _place(self, entries: frames.Entries) -> tuple[int, int]:
        """The number of the innermost call, and its line. New calls are numbered on the way."""
        number, line = -1, 0
        for frame, reached in entries:
            if frame not in self._numbers:
                self._numbers[frame] = len(self._calls)
                self._calls.append((number, line, frame.f_code.co_filename, frames.call_text(frame)))
            number, line = self._numbers[frame], reached
        return number, line


class Stall:
    """Keeps the host told where the code is, from operation `first` on, because a trap cannot say where it struck.

    It counts lines and not fuel, so that it names the same line on every machine.
    """

    _ENOUGH_LINES = 2**16

    def __init__(self, recorder: HostRecorder, first: int) -> None:
        self._recorder = recorder
        self._first = first
        self._lines = 0
        self._checkpoint = 16
        self._seen: set[tuple[CodeType, int]] = set()
        self._lowest_lines: dict[FrameType, int] = {}

    def __call__(self, count: int) -> None:
        if count == self._first:
            frame: FrameType | None = sys._getframe()
            self._report(sys._getframe(), None)
            while frame:
                frame.f_trace = self._on_call(frame, "call", None)
                frame = frame.f_back
            sys.settrace(self._on_call)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_line if frames.student_file(frame) else None

    def _on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        line = frame.f_lineno
        if event == "return":
            self._lowest_lines.pop(frame, None)
        elif event == "line":
            self._lines += 1
            if line < self._lowest_lines.get(frame, sys.maxsize):
                self._lowest_lines[frame] = line
            if (frame.f_code, line) not in self._seen:
                self._seen.add((frame.f_code, line))
                self._report(frame, line)
            elif self._lines >= self._checkpoint:
                self._report_loop(frame)
        return self._on_line

    def _report_loop(self, innermost: FrameType) -> None:
        """The loop is in the outermost call that has run lines since the last checkpoint, and starts at its lowest."""
        looping = innermost
        frame = innermost.f_back
        while frame:
            looping = frame if frame in self._lowest_lines else looping
            frame = frame.f_back
        self._report(looping, self._lowest_lines[looping])
        self._lowest_lines.clear()
        self._checkpoint *= 2

    def _report(self, frame: FrameType, line: int | None) -> None:
        seen = {"frames": frames.folded(frames.in_progress(frame, line)), "is_final": self._lines >= self._ENOUGH_LINES}
        self._recorder.flush({Note.SEEN: seen | self._recorder.console.summary()})
