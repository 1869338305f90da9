"""Passes the trace, and notes about it, to the host."""

import json
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from grader.core import protocol
from grader.core.protocol import Cause, Note, Stop

from . import frames
from .console import Console
from .stack import Recorder, Stack

Facts = dict[str, Any]

_WATCHED_BATCH = 64  # Operations win fuel back only once the host has them.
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
        self.is_experiment = self.has_ended = False
        """An experiment earns nothing, so it may end by unwinding, which keeps its survey and its instance."""
        self.whereabouts: frames.Entries | None = None
        """Where the move that is being recorded came from, if not from the calls that are now in progress."""

    @property
    def count(self) -> int:
        return self._sent + len(self.operations)

    @property
    def is_watched(self) -> bool:
        return type(self.operations) is _Watched

    def calls(self) -> frames.Entries:
        return frames.in_progress(sys._getframe()) if self.whereabouts is None else self.whereabouts

    def watch(self, watcher: Callable[[int], None]) -> None:
        """Have `watcher` called after each operation, with how many there have been. Call before `stacks`."""
        self.operations = watched = _Watched()

        def after_append() -> None:
            watcher(self._sent + len(watched))
            if len(watched) >= _WATCHED_BATCH:
                self.flush()

        watched.after_append = after_append

    def stacks(self, names: tuple[str, ...], start: tuple[tuple[int, ...], ...], size: int) -> list[Stack]:
        stacks = [Stack(items, name) for name, items in zip(names, start, strict=True)]
        for number, stack in enumerate(stacks):
            stack._record_with(self, protocol.pop(number), protocol.push_codes(number, size))
        return stacks

    def message(self, note: Facts | None) -> str:
        trace = "".join(self.operations)
        return f"{trace}\n{_encode(note)}" if note else trace

    def flush(self, note: Facts | None = None) -> None:
        self._emit(self.message(note))
        self._sent += len(self.operations)
        self.operations.clear()

    def pushed_unknown(self, stack: Stack, item: object) -> NoReturn:
        self.operations.append(protocol.push(ord(stack._pop_code) - protocol.FIRST_POP, protocol.UNKNOWN_ITEM))
        method = isinstance(getattr(item, "__self__", None), Stack)
        self.end(Stop.UNKNOWN_ITEM, stack.name, frames.brief(item), cause=Cause.METHOD_NOT_CALLED if method else None)

    def refuse(self, stack: Stack, attempt: str) -> NoReturn:
        at_zero = attempt.endswith((".pop(0)", ".insert(0, ...)", "[0]"))
        self.end(Stop.NOT_A_STACK_OPERATION, stack.name, attempt, cause=Cause.TOP_AT_INDEX_ZERO if at_zero else None)

    def end(self, stop: Stop, subject: str, detail: str, **facts: object) -> NoReturn:
        """The host stops the run on reading this, so that no `except` of the student's can undo it."""
        self.console.listener = None
        if self.is_experiment:
            self.has_ended = True
            raise SystemExit
        ending: Facts = {"stop": stop, "subject": subject, "detail": detail, "was_started": True, **facts}
        if facts.get("is_placed", True):
            ending |= {"frames": frames.folded(calls := self.calls()), "is_placed": frames.are_as_given(calls)}
        self.flush({Note.END: ending | self.console.summary()})
        raise SystemExit
