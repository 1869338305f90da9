"""Passes the trace, and notes about it, to the host."""

import json
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from . import frames
from .console import Console
from .stack import Recorder, Stack

Note = dict[str, Any]

_encode = json.JSONEncoder(separators=(",", ":")).encode


class _Watched(list[str]):
    """Stands in for the list of operations, so that the ordinary run pays nothing for watching."""

    after_append: Callable[[], None]

    def append(self, operation: str) -> None:
        super().append(operation)
        self.after_append()


class HostRecorder(Recorder):
    def __init__(self, emit: Callable[[str], object], console: Console) -> None:
        super().__init__()
        self.console = console
        self._emit = emit
        self._sent = 0

    @property
    def has_recorded(self) -> bool:
        return bool(self._sent or self.operations)

    def watch(self, watcher: Callable[[int], None]) -> None:
        """Have `watcher` called after each operation, with how many there have been. Call before `stacks`."""
        self.operations = watched = _Watched()
        watched.after_append = lambda: watcher(self._sent + len(watched))

    def stacks(self, names: list[str], start: list[list[int]], size: int) -> list[Stack]:
        stacks = [Stack(items, name) for name, items in zip(names, start, strict=True)]
        for number, stack in enumerate(stacks):
            # The codes are those of the host's trace.py.
            codes = {item: chr(40 + 8 * item + number) for item in range(1, size + 1)}
            stack._record_with(self, chr(32 + number), codes)
        return stacks

    def message(self, note: Note | None) -> str:
        trace = "".join(self.operations)
        return f"{trace}\n{_encode(note)}" if note else trace

    def flush(self, note: Note | None = None) -> None:
        self._emit(self.message(note))
        self._sent += len(self.operations)
        self.operations.clear()

    def pushed_unknown(self, stack: Stack, item: object) -> NoReturn:
        self.operations.append(chr(ord(stack._pop_code) + 8))
        method = isinstance(getattr(item, "__self__", None), Stack)
        self._end("unknown-item", stack, frames.brief(item), "method-not-called" if method else None)

    def refuse(self, stack: Stack, attempt: str) -> NoReturn:
        at_zero = attempt.endswith((".pop(0)", ".insert(0, ...)", "[0]"))
        self._end("not-a-stack-operation", stack, attempt, "top-at-index-zero" if at_zero else None)

    def _end(self, code: str, stack: Stack, detail: str, cause: str | None) -> NoReturn:
        """The host stops the run on reading this, so that no `except` of the student's can undo it."""
        calls = frames.chain(sys._getframe())
        ending = {"code": code, "subject": stack.name, "detail": detail, "cause": cause, "frames": calls}
        self.flush({"end": ending | self.console.summary()})
        raise SystemExit
