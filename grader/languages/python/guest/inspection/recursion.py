"""Counts, for each function that is called while it is running, what those inner calls do."""

import gc
import sys
from array import array
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from inspect import CO_COROUTINE, CO_GENERATOR, CO_VARARGS
from io import BytesIO, StringIO
from opcode import opmap
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

from ..recorder import Facts
from ..run import Run
from ..stack import Stack
from . import frames, usage
from .watchers import Watcher

_MOST_MEASURED = 3  # Descents of one function. Measuring one is slow.
_MOST_VALUES = 50_000
_NOT_THE_STUDENTS = ("__builtins__", "__loader__", "__spec__")

Function = tuple[CodeType, ...]


@dataclass
class _Tally:
    """The host's Recursion, as it is being counted."""

    place: tuple[str, int]
    depth: int = 0
    calls: int = 0
    descents: set[int] = field(default_factory=set)
    """Each as a hash of the arguments of all its calls."""
    this_descent: int = 0
    calls_in_this_descent: int = 0
    arguments: int = 0
    operations: int = 0
    gathered: int = 0
    times_measured: int = 0
    values_before: Counter[object] | None = None
    kept_alive: list[object] = field(default_factory=list)


class RequirementsWatcher(Watcher):
    """It follows loading too, since the moves may be worked out there."""

    def before_loading(self, run: Run) -> None:
        super().before_loading(run)
        self._tallies: dict[Function, _Tally] = {}
        self._has_begun = False
        self._start_afresh()
        run.recorder.watch(self._after_operation)
        sys.settrace(self._on_call)

    def before_call(self) -> None:
        super().before_call()
        self._has_begun = True
        self._start_afresh()  # The grader's call may stand inside the program's own, and is no recursion.

    def before_ending(self, facts: Facts, error: BaseException | None) -> None:
        sys.settrace(None)
        recursions = []
        for function, tally in self._tallies.items():
            _end_descent(tally)
            counts = tally.depth, tally.calls, len(tally.descents), tally.arguments, tally.operations, tally.gathered
            recursions.append((_place_of(function), tally.place, *counts))
        loop, library = usage.first_loop_and_library(self.run.source, self._entered)
        self._send({"recursions": recursions, "loop": loop, "library": library})

    def _start_afresh(self) -> None:
        self._entered: dict[CodeType, dict[str, Any]] = {}
        self._in_progress: dict[FrameType, Function] = {}
        self._running: Counter[Function] = Counter()
        self._inner_calls = 0

    def _after_operation(self, count: int) -> None:
        for function, tally in self._tallies.items():
            if self._running[function] > 1:
                tally.operations += 1

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        if code.co_filename not in self.run.source.own:
            return None
        frame.f_trace_lines = False
        self._entered[code] = frame.f_globals
        if frame in self._in_progress:  # A coroutine goes on after an `await`.
            return self._on_event
        function = self._in_progress[frame] = _function_of(frame)
        self._running[function] += 1
        if self._running[function] > 1:
            self._on_inner_call(function, frame)
        return self._on_event

    def _on_inner_call(self, function: Function, frame: FrameType) -> None:
        self._inner_calls += 1
        tally = self._tallies.get(function)
        if not tally or (self._has_begun and not tally.calls and not tally.calls_in_this_descent):
            caller, line = frames.in_progress(self.run.source, frame)[-2:][0]
            tally = self._tallies.setdefault(function, _Tally(("", 0)))
            tally.place = caller.f_code.co_filename, line
        tally.depth = max(tally.depth, self._inner_calls + 1)
        arguments = _arguments(frame)
        tally.arguments = len(arguments)
        if self._has_begun:
            tally.calls_in_this_descent += 1
            tally.this_descent = hash((tally.this_descent, *map(_plain_value, arguments)))
        if tally.values_before is None and tally.times_measured < _MOST_MEASURED:
            tally.values_before = self._values_in_reach(frame, None, tally.kept_alive)

    def _on_event(self, frame: FrameType, event: str, result: object) -> Any:
        if event != "return" or frame not in self._in_progress or _is_awaiting(frame):
            return self._on_event
        function = self._in_progress.pop(frame)
        self._running[function] -= 1
        tally = self._tallies.get(function)
        if tally and self._running[function]:
            self._inner_calls -= 1
            if frame.f_code.co_flags & CO_GENERATOR and self._running[function] == 1:
                tally.gathered += 1
            return self._on_event
        if tally:
            _end_descent(tally)
        if tally and tally.values_before is not None:
            new_values = self._values_in_reach(frame, result, []) - tally.values_before
            tally.gathered += new_values.total()
            if isinstance(result, Iterator):  # It may stand for any number of values.
                tally.gathered += self.run.request["target_moves"]
            tally.times_measured += 1
            tally.values_before, tally.kept_alive = None, []
        return self._on_event

    def _values_in_reach(self, frame: FrameType, result: object, kept_alive: list[object]) -> Counter[object]:
        """How often each object is held by the student's variables, so that two counts differ by what was stored."""
        pending: list[object] = [result, sys.stdout] if isinstance(sys.stdout, StringIO) else [result]
        for each, _ in frames.in_progress(self.run.source, frame):
            pending.append(each.f_globals)
            if each.f_locals is not each.f_globals:
                pending += each.f_locals.values()
        counts: Counter[object] = Counter()
        for value in pending:
            kept_alive.append(value)
            key, weight = _key_and_weight(value)
            is_new = key not in counts
            counts[key] += weight
            # A tuple of moves may be shared by many others, and counts in each.
            if (is_new or type(value) is tuple) and len(pending) < _MOST_VALUES:
                pending += self._parts(value)
        return counts

    def _parts(self, value: object) -> list[object]:
        if type(value) is dict:
            return [each for key, each in value.items() if key not in _NOT_THE_STUDENTS]
        if isinstance(value, type):
            return list(vars(value).values()) if self.run.loader.is_students(value) else []
        if isinstance(value, FunctionType):
            return [value.__closure__, value.__defaults__, vars(value)]
        if isinstance(value, ModuleType):
            return [vars(value)] if self.run.loader.is_students(value) else []
        return [] if isinstance(value, Stack | CodeType | FrameType) else gc.get_referents(value)


def _function_of(frame: FrameType) -> Function:
    """A decorator's one wrapper serves many functions, and is a different function for each."""
    code = frame.f_code
    closed_over = (frame.f_locals.get(name) for name in code.co_freevars)
    return code, *(value.__code__ for value in closed_over if type(value) is FunctionType)


def _is_awaiting(frame: FrameType) -> bool:
    is_paused = frame.f_code.co_code[frame.f_lasti] in (opmap["YIELD_VALUE"], opmap["RESUME"])
    return is_paused and bool(frame.f_code.co_flags & CO_COROUTINE)


def _place_of(function: Function) -> tuple[str, int]:
    return function[0].co_filename, function[0].co_firstlineno


def _end_descent(tally: _Tally) -> None:
    if tally.calls_in_this_descent:
        tally.descents.add(tally.this_descent)
        tally.calls = max(tally.calls, tally.calls_in_this_descent)
    tally.this_descent = tally.calls_in_this_descent = 0


def _arguments(frame: FrameType) -> list[object]:
    code = frame.f_code
    count = code.co_argcount + code.co_kwonlyargcount
    named = [frame.f_locals.get(name) for name in code.co_varnames[:count] if name != "self"]
    rest = frame.f_locals.get(code.co_varnames[count]) if code.co_flags & CO_VARARGS else ()
    return [*named, *rest] if isinstance(rest, tuple) else named


def _plain_value(argument: object) -> object:
    """As much of an argument as every language can tell."""
    if isinstance(argument, Stack):
        return argument.name
    return argument if type(argument) in (int, str, bool) else 0


def _key_and_weight(value: object) -> tuple[object, int]:
    """Text, bytes and long numbers hold many values in one object."""
    if isinstance(value, StringIO | BytesIO) and not value.closed:
        value = value.getvalue()
        return (type(value), value), len(value)
    if isinstance(value, bytearray | array):
        return (bytes, bytes(value)), len(value)
    if isinstance(value, str | bytes):
        return id(value), len(value)
    if type(value) is int and value.bit_length() > 32:
        return id(value), value.bit_length() // 2
    return id(value), 1
