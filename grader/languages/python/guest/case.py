"""Runs one case as the host's request describes it: load, call, and say how it ended."""

import sys
from collections.abc import Callable

from grader.model.protocol import MOST_WARNINGS, Note, Request, Watch

from . import endings, frames, repairs, watchers
from .loader import Loader, Place, Source
from .recorder import Facts, HostRecorder

_MOST_EDITS = 1000
_reserve = [bytes(2**18)]  # Room to describe a MemoryError in, when the student has taken all the rest.


class Case:
    def __init__(self, request: Request, source: Source, recorder: HostRecorder) -> None:
        self._request = request
        self._source = source
        self._recorder = recorder
        self._warnings = 0
        self._facts: Facts = {"entry": source.entry}

    def run(self) -> Facts:
        skipped = {(file, number) for file, number in self._request["skip"]}
        try:
            loader = Loader(self._source, skipped, self._announce, self._warn)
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
            return ending | self._facts | {"shares_state": self._source.shares_state}

    def _load_and_call(self, loader: Loader) -> Facts:
        request, recorder = self._request, self._recorder
        name = request["function"]
        if request.get("list_edits"):
            return {"edits": [(repair.cause, repair.line) for repair in self._source.repairs[:_MOST_EDITS]]}
        if "edit" in request:
            repair = self._source.repairs[request["edit"]]
            loader.entry_statements = repairs.repaired(self._source.entry, loader.entry_statements, repair)
        function = vars(loader.load_entry()).get(name)
        if not callable(function):
            if reason := loader.why_missing(name):
                return endings.raised(reason) | {"needed": name}
            arity = len(request["arguments"])
            return endings.missing_function(name, arity, self._source.entry, loader.entry_statements)

        if code := getattr(function, "__code__", None):
            self._facts["parameters"] = ", ".join(code.co_varnames[: code.co_argcount])[:200]
        watcher = self._watcher()
        if watcher:
            recorder.watch(watcher)
        stacks = recorder.stacks(request["stacks"], request["start"], request["n"])
        given: list[object] = [request["n"] if index is None else stacks[index] for index in request["arguments"]]
        printed_before = recorder.console.drain()
        if watcher:
            recorder.flush({Note.CALLING: True})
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
            case [Watch.EAGERLY, first, last]:
                return watchers.Eager(self._recorder, first, last)
            case [Watch.STEPS, first, last]:
                return watchers.Steps(self._recorder, first, last)
            case [Watch.STALL, first, _]:
                return watchers.Stall(self._recorder, first)
        return None

    def _announce(self, place: Place | None) -> None:
        if self._request.get("watch", [None])[0] == Watch.EAGERLY:
            self._recorder.flush({Note.STATEMENT: place})

    def _warn(self, path: str, line: int, error: BaseException) -> None:
        if self._warnings < MOST_WARNINGS:
            self._warnings += 1
            self._recorder.flush({Note.WARNING: endings.raised(error) | {"frames": [(path, line, "", 0)]}})
