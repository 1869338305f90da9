"""Follows the student's code line by line, to see which of it runs, and where it gathers a list of moves."""

import sys
from collections import deque
from collections.abc import Iterator
from inspect import CO_GENERATOR
from io import StringIO
from types import BuiltinMethodType, CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from . import frames

_MOST_ENTRIES = 30


class Tracer:
    def __init__(self) -> None:
        self.entered: dict[CodeType, dict[str, Any]] = {}
        """With its globals."""
        self.lines: set[tuple[str, int]] = set()
        self.first_recursion: tuple[str, int] | None = None
        self.gathered_recursively = 0
        """Roughly how many things recursive calls have returned, yielded or added to a list."""
        self._running: list[tuple[object, int]] = []
        """For each call in progress, its function, and how many of the calls down to it are recursive."""
        self._results = 0
        self._lengths: dict[object, tuple[object, int]] = {}
        self._origins: dict[int, tuple[object, frames.Entries]] = {}
        self._last_return: frames.Entries = []
        self._last_lines: dict[FrameType, int] = {}

    @property
    def is_recursing(self) -> bool:
        return bool(self._running and self._running[-1][1])

    def start(self) -> None:
        sys.settrace(self._on_call)

    def origin_of(self, thing: object) -> frames.Entries:
        """The calls in progress when it was first seen; or else when the last function returned."""
        return self._origins.get(id(thing), (None, self._last_return))[1]

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        if not frames.student_file(frame):
            return None
        code, values = frame.f_code, frame.f_locals
        self.entered[code] = frame.f_globals
        # A decorator's one wrapper serves many functions, and is a different function for each.
        wrapped = [value for name in code.co_freevars if type(value := values.get(name)) is FunctionType]
        function = (code, *(each.__code__ for each in wrapped))
        is_recursive = any(function == other for other, _ in self._running)
        if is_recursive and not self.first_recursion:
            caller, line = frames.in_progress(frame)[-2]
            self.first_recursion = caller.f_code.co_filename, line
        self._running.append((function, is_recursive + (self._running[-1][1] if self._running else 0)))
        return self._on_event

    def _on_event(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "exception":
            return self._on_event
        line = self._last_lines.get(frame, frame.f_lineno)
        for key, value in _collections(frame):
            _, before = self._lengths.get(key, (None, None))
            if before != len(value):
                self._lengths[key] = value, len(value)
                self._note(value, before, frame, line)
        self._last_lines[frame] = frame.f_lineno
        self.lines.add((frame.f_code.co_filename, frame.f_lineno))
        if event == "return":
            del self._last_lines[frame]
            if len(self._running) == 1:
                self._last_return = frames.in_progress(frame)
            if frame.f_code.co_flags & CO_GENERATOR and result is not None:
                self._note([result], 0, frame, frame.f_lineno)
            elif type(result) in (list, tuple, deque, str) and result:
                self._note(result, 0, frame, frame.f_lineno)
            elif hasattr(type(result), "__iter__") and not hasattr(type(result), "__len__"):
                self._note([result], 0, frame, frame.f_lineno)  # A lazy chain, which cannot be counted unspent.
            self._running.pop()
        return self._on_event

    def _note(self, value: Any, before: int | None, frame: FrameType, line: int) -> None:
        if self.is_recursing and before is not None and len(value) > before:
            # Any text that states a move has a few characters for it.
            self._results += type(value) is not str
            amount = len(value) // 4 if type(value) is str else max(len(value), self._results)
            self.gathered_recursively = max(self.gathered_recursively, amount)
        if type(value) is not str:
            entries = None
            for each in list(value)[before or 0 :] or value:
                if id(each) not in self._origins:
                    entries = entries or frames.in_progress(frame, line)
                    self._origins[id(each)] = each, entries


def _collections(frame: FrameType) -> Iterator[tuple[object, Any]]:
    """The lists that the frame can reach, and the texts that outlive it, each with a key that stays the same."""
    code, values = frame.f_code, frame.f_locals
    shared = {name: frame.f_globals.get(name) for name in code.co_names}
    shared |= {name: values.get(name) for name in code.co_freevars}
    for name, value in shared.items():
        if type(value) is str:
            yield name, value
    for reached in (*values.values(), *shared.values()):
        owner = reached.__self__ if isinstance(reached, MethodType | BuiltinMethodType) else reached
        for part, value in ((None, owner), *_parts(owner)):
            if type(value) in (list, deque):
                yield id(value), value
            elif type(value) is StringIO and not value.closed:
                yield id(value), value.getvalue()
            elif type(value) is str and part is not None:
                yield (id(owner), part), value


def _parts(owner: Any) -> list[tuple[object, object]]:
    """The attributes of an object or a class, or the entries of a dict that is small enough to be used as one."""
    if type(owner) is dict:
        return list(owner.items()) if len(owner) <= _MOST_ENTRIES else []
    return [] if type(owner) is ModuleType else list(getattr(owner, "__dict__", {}).items())[:_MOST_ENTRIES]
