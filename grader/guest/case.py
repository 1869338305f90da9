"""Runs one case as the host's request describes it: load, call, and say how it ended."""

import sys
from collections.abc import Callable
from typing import Any

from . import endings, frames, repairs, watchers
from .loader import Loader, Place, Program
from .recorder import HostRecorder, Note

_MOST_WARNINGS = 10
_reserve = [bytes(2**18)]  # Room to describe a MemoryError in, when the student has taken all the rest.


class Case:
    def __init__(self, request: dict[str, Any], program: Program, recorder: HostRecorder) -> None:
        self._request = request
        self._program = program
        self._recorder = recorder
        self._warnings = 0
        self._facts: Note = {"entry": program.entry}

    def run(self) -> Note:
        try:
            loader = Loader(self._program, set(map(tuple, self._request["skip"])), self._announce, self._warn)
        except SyntaxError as error:
            return endings.raised(error) | self._facts
        with loader:
            try:
                ending = self._load_and_call(loader)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    _reserve.clear()
                sys.settrace(None)
                cause = loader.root_cause(error)
                ending = endings.raised(cause) | endings.needed_name(error, cause, loader.entry_statements)
            sys.settrace(None)
            sys.setprofile(None)
            return ending | self._facts

    def _load_and_call(self, loader: Loader) -> Note:
        request, recorder = self._request, self._recorder
        name = request["function"]
        if (number := request.get("repair")) is not None:
            if number >= len(self._program.repairs):
                return {"code": "aborted"}
            repair = self._program.repairs[number]
            loader.entry_statements = repairs.repaired(self._program.entry, loader.entry_statements, repair)
            self._facts["repair"] = (repair.cause, repair.line)
        function = vars(loader.load_entry()).get(name)
        if not callable(function):
            if reason := loader.why_missing(name):
                return endings.raised(reason) | {"needed": name}
            arity = len(request["arguments"])
            return endings.missing_function(name, arity, self._program.entry, loader.entry_statements)

        if code := getattr(function, "__code__", None):
            self._facts["parameters"] = ", ".join(code.co_varnames[: code.co_argcount])[:200]
        watcher = self._watcher()
        if watcher:
            recorder.watch(watcher)
        stacks = recorder.stacks(request["stacks"], request["start"], request["n"])
        given: list[object] = [request["n"] if index is None else stacks[index] for index in request["arguments"]]
        if request["careful"]:
            recorder.flush({"calling": True})
        printed_before = recorder.console.drain()
        if watcher:
            watcher(0)
        try:
            value = frames.call(function, given)
        except TypeError:
            if ending := endings.wrong_signature(function, given):
                return ending
            raise
        if recorder.has_recorded:
            return {}
        return endings.moved_nothing(value, recorder.console.drain() > printed_before, loader.entry_statements)

    def _watcher(self) -> Callable[[int], None] | None:
        match self._request.get("watch"):
            case ["eager", first]:
                return watchers.Eager(self._recorder, first)
            case ["steps", first, last]:
                return watchers.Steps(self._recorder, first, last)
            case ["spin", first]:
                return watchers.Spin(self._recorder, first)
        return None

    def _announce(self, place: Place | None) -> None:
        if self._request.get("announce"):
            self._recorder.flush({"at": place})

    def _warn(self, path: str, line: int, error: BaseException) -> None:
        if self._warnings < _MOST_WARNINGS:
            self._warnings += 1
            self._recorder.flush({"warning": endings.raised(error) | {"frames": [(path, line, "", 0)]}})
