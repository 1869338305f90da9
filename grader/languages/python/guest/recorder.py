"""Passes the trace, and notes about it, to the host."""

import json
from collections.abc import Callable
from typing import Any, NoReturn

from grader.core import trace
from grader.core.words import Stop

from .stack import Recorder, Stack
from .values import brief

Facts = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":")).encode


class Stopped(BaseException):
    """The run has ended, and the host knows how. No `except` of the student's can undo that."""


class _Watched(list[str]):
    """Stands in for the list of operations, so that an ordinary run pays nothing for watching."""

    after_append: Callable[[], None]

    def append(self, operation: str) -> None:
        super().append(operation)
        self.after_append()


class HostRecorder(Recorder):
    def __init__(self, emit: Callable[[str], object], batch: int, on_end: Callable[[Facts], NoReturn]) -> None:
        super().__init__()
        self.batch = batch
        self.has_ended = False
        self.unknown_item: object = None
        self._emit = emit
        self._on_end = on_end
        self._sent = 0

    @property
    def count(self) -> int:
        return self._sent + len(self.operations)

    def watch(self, watcher: Callable[[int], None]) -> None:
        """Have `watcher` called after each operation, with how many there have been. Call this before `stacks`."""
        self.operations = watched = _Watched()
        watched.after_append = lambda: watcher(self.count)

    def stacks(self, names: tuple[str, ...], start: tuple[tuple[int, ...], ...], size: int) -> list[Stack]:
        stacks = [Stack(items, name) for name, items in zip(names, start, strict=True)]
        for number, stack in enumerate(stacks):
            stack._record_with(self, trace.pop(number), trace.push_codes(number, size))
        return stacks

    def message(self, note: Facts | None) -> str:
        operations = "".join(self.operations)
        return f"{operations}\n{_encode(note)}" if note else operations

    def flush(self, note: Facts | None = None) -> None:
        if self.has_ended:
            raise Stopped
        self._emit(self.message(note))
        self._sent += len(self.operations)
        self.operations.clear()

    def pushed_unknown(self, stack: Stack, item: object) -> NoReturn:
        self.unknown_item = item
        self.operations.append(trace.push(ord(stack._pop_code) - trace.FIRST_POP, trace.UNKNOWN_ITEM))
        self.end(Stop.UNKNOWN_ITEM, str(stack.name), brief(item))

    def refuse(self, stack: Stack, attempt: str) -> NoReturn:
        self.end(Stop.NOT_A_STACK_OPERATION, str(stack.name), attempt)

    def end(self, stop: Stop, subject: str = "", detail: str = "") -> NoReturn:
        """End the run here and now."""
        self._on_end({"stop": stop, "subject": subject, "detail": detail})
