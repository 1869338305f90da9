"""Runs one case as the host's request describes it: load, set going, read the answer, and say how it ended."""

import sys
from collections.abc import Callable
from functools import partial

from grader.model.protocol import MOST_WARNINGS, Note, Request, Term, Watch, Way

from . import calling, endings, repairs, requirements, watchers
from .answers import Reader
from .calling import Caller
from .loader import Loader, Place, Source
from .recorder import Facts, HostRecorder
from .stack import Stack
from .tracing import Tracer

_MOST_EDITS = 1000
_reserve = [bytes(2**18)]  # Room to describe a MemoryError in, when the student has taken all the rest.


class _Label(Stack):
    """For feedback, when code may be printing a stack to mean its name."""

    def __repr__(self) -> str:
        return self.name


class Case:
    def __init__(self, request: Request, source: Source, recorder: HostRecorder) -> None:
        self._request = request
        self._source = source
        self._recorder = recorder
        self._watch = request.get("watch", [None])[0]
        self._warnings = 0
        self._caller: Caller | None = None
        self._reader: Reader | None = None
        self._tracer: Tracer | None = None
        self._moved_recursively = self._was_started = False

    def run(self) -> Facts:
        skipped = {(file, number) for file, number in self._request["skip"]}
        with Loader(self._source, skipped, self._announce, self._warn) as loader:
            try:
                ending = self._load_and_run(loader)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    _reserve.clear()
                sys.settrace(None)
                cause = loader.root_cause(error)
                got_nothing = bool(self._caller and self._caller.got_nothing and not self._recorder.count)
                ending = calling.explain(cause, loader, got_nothing)
                ending |= endings.needed_name(error, cause, loader.entry_statements)
                self._recorder.console.drain()  # Moves that were printed before the error come before it.
            sys.settrace(None)
            sys.setprofile(None)
            if self._watch == Watch.REQUIREMENTS and self._tracer:
                moves, has_returned = self._recorder.count // 2, "stop" not in ending
                missed = requirements.missed(self._source, self._tracer, self._moved_recursively, moves, has_returned)
                ending["missed"] = missed
            parameters = self._caller.parameters if self._caller else ""
            facts = {"entry": self._source.entry, "parameters": parameters, "shares_state": self._source.shares_state}
            return ending | facts | {"was_started": self._was_started}

    def _load_and_run(self, loader: Loader) -> Facts:
        request, recorder, source = self._request, self._recorder, self._source
        reading = request["reading"]
        for path in source.course_files:
            source.parsed(path)
        drive = calling.load_driver(loader, source.driver, len(request["start"])) if source.driver else None
        loader.entry_statements = source.parsed(source.entry).statements
        if "files" in request:
            source.compile_imported()
            recorder.flush({Note.COMPILED: True})
        if request.get("list_edits"):
            return {"edits": [(repair.cause, repair.line) for repair in source.repairs[:_MOST_EDITS]]}
        if "edit" in request:
            repair = source.repairs[request["edit"]]
            loader.entry_statements = repairs.repaired(source.entry, loader.entry_statements, repair)
        if reading["by"] != Way.STACKS or reading["total"]:
            recorder.console.set_errors_aside()
        if "stdin" in request:
            return self._run(partial(self._run_script, loader))

        # A demo cannot reach the grader's stacks, but it can add to a counter or a list that the answer is made of.
        has_state = reading["by"] != Way.STACKS or reading["total"] or reading["returns_total"]
        module = loader.load_entry(without_demos=bool(has_state))
        watcher = self._start_watching()
        self._caller = caller = Caller(loader, module, source.names, self._stacks())
        if drive:
            return self._run(partial(caller.drive, drive, request["n"]), watcher)
        call = request["call"]
        caller.require_names(len(call[2]) + len(call[3]) if call[1][0] == Term.NAME else -1)
        printed_before = recorder.console.drain()
        ending = self._run(partial(caller.evaluate, call), watcher)
        if recorder.count:
            return ending
        return ending | endings.moved_nothing(self._result, recorder.console.drain() > printed_before, reading["by"])

    def _stacks(self) -> list[Stack]:
        request, reading = self._request, self._request["reading"]
        if reading["by"] == Way.STACKS:
            return self._recorder.stacks(reading["labels"], request["start"], request["n"])
        kind = _Label if reading.get("is_loose") else Stack  # These are only to look at, and to try things on.
        return [kind(items, label) for label, items in zip(reading["labels"], request["start"], strict=True)]

    def _run(self, start: Callable[[], object], watcher: Callable[[int], None] | None = None) -> Facts:
        request, recorder, console = self._request, self._recorder, self._recorder.console
        reading = request["reading"]
        if "stdin" in request:
            watcher = self._start_watching()
        if reading["by"] != Way.STACKS or reading["total"] or reading["returns_total"]:
            self._reader = Reader(reading, request["start"], request["n"], recorder)
            console.drain()
            if reading["by"] == Way.PRINTING or reading["total"]:
                console.listener = self._reader.on_print
                if watcher:
                    console.stop_buffering()
        if watcher:
            recorder.flush({Note.CALLING: True})
            watcher(0)
        if self._tracer:
            self._tracer.start()
        self._was_started = True
        self._result = start()
        if not self._reader:
            return {}
        self._reader.take_result(self._result, self._tracer)
        self._reader.finish_printing()
        return self._reader.facts

    def _run_script(self, loader: Loader) -> None:
        request = self._request
        reader, text = self._reader or Reader(request["reading"], (), 0, self._recorder), request["stdin"]
        if text:
            reader.hold_prompts()
            reader.facts["has_read"] = False
        self._recorder.console.type_in(text, reader.on_read)
        try:
            loader.run_as_main()
        except SystemExit as leaving:
            if leaving.code not in (None, 0):
                raise
        except EOFError:
            # "Press Enter to finish", or a loop that asks for another size.
            self._recorder.console.drain()
            if not (reader.stated or (reader.facts.get("has_read") and not self._request["n"])):
                raise

    def _start_watching(self) -> Callable[[int], None] | None:
        watcher = self._watcher()
        if watcher:
            self._recorder.watch(watcher)
        return watcher

    def _watcher(self) -> Callable[[int], None] | None:
        match self._request.get("watch"):
            case [Watch.EAGERLY, first, last]:
                return watchers.Eager(self._recorder, first, last)
            case [Watch.STEPS, first, last]:
                if self._request["reading"]["by"] == Way.RETURNING and self._request["is_small"]:
                    self._tracer = Tracer()
                return watchers.Steps(self._recorder, first, last)
            case [Watch.STALL, first, _]:
                return watchers.Stall(self._recorder, first)
            case [Watch.REQUIREMENTS, _, _]:
                self._tracer = Tracer()
                return self._note_recursion
        return None

    def _note_recursion(self, count: int) -> None:
        self._moved_recursively |= bool(self._tracer and self._tracer.is_recursing)

    def _announce(self, place: Place | None) -> None:
        if self._watch == Watch.EAGERLY:
            self._recorder.flush({Note.STATEMENT: place})

    def _warn(self, path: str, line: int, error: BaseException) -> None:
        if self._warnings < MOST_WARNINGS and path not in self._source.course_files:
            self._warnings += 1
            self._recorder.flush({Note.WARNING: endings.raised(error) | {"frames": [(path, line, "", 0)]}})
