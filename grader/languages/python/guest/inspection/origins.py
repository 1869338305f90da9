"""Follows code that returns its moves line by line, to see where each was first put in a list or yielded."""

import sys
from collections import deque
from collections.abc import Iterator
from inspect import CO_GENERATOR
from types import BuiltinMethodType, FrameType, MethodType, ModuleType
from typing import Any

from ..endings import Entries
from ..source import Source
from . import frames

_MOST_PARTS = 30


class Origins:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._lengths: dict[int, tuple[object, int]] = {}
        self._origins: dict[int, tuple[object, Entries]] = {}
        """Both hold their objects, so that no id is used twice."""
        self._last_return: Entries = []
        self._last_lines: dict[FrameType, int] = {}

    def start(self) -> None:
        sys.settrace(self._on_call)

    def of(self, value: object) -> Entries:
        """The calls in progress when it was first seen; or else when the last function returned."""
        return self._origins.get(id(value), (None, self._last_return))[1]

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        return self._on_event if self._source.is_own_frame(frame) else None

    def _on_event(self, frame: FrameType, event: str, result: Any) -> Any:
        if event == "exception":
            return self._on_event
        line = self._last_lines.get(frame, frame.f_lineno)
        for value in _lists_in_reach(frame):
            _, length = self._lengths.get(id(value), (None, 0))
            if length != len(value):
                self._lengths[id(value)] = value, len(value)
                self._note(list(value)[length:] or value, frame, line)
        self._last_lines[frame] = frame.f_lineno
        if event == "return":
            self._on_return(frame, result)
        return self._on_event

    def _on_return(self, frame: FrameType, result: Any) -> None:
        del self._last_lines[frame]
        if not self._last_lines:
            self._last_return = frames.in_progress(self._source, frame)
        if frame.f_code.co_flags & CO_GENERATOR:
            self._note([] if result is None else [result], frame, frame.f_lineno)
        elif type(result) in (list, tuple, deque):
            self._note(result, frame, frame.f_lineno)

    def _note(self, values: Any, frame: FrameType, line: int) -> None:
        entries = None
        for value in values:
            if id(value) not in self._origins:
                entries = entries or frames.in_progress(self._source, frame, line)
                self._origins[id(value)] = value, entries


def _lists_in_reach(frame: FrameType) -> Iterator[Any]:
    named = (frame.f_globals.get(name) for name in frame.f_code.co_names)
    for value in (*frame.f_locals.values(), *named):
        owner = value.__self__ if isinstance(value, MethodType | BuiltinMethodType) else value
        for part in (owner, *_parts(owner)):
            if type(part) in (list, deque):
                yield part


def _parts(owner: Any) -> list[object]:
    """The attributes of an object or a class, or the entries of a dict that is small enough to be used as one."""
    if type(owner) is dict:
        return list(owner.values()) if len(owner) <= _MOST_PARTS else []
    return [] if type(owner) is ModuleType else list(getattr(owner, "__dict__", {}).values())[:_MOST_PARTS]
