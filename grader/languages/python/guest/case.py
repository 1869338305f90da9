"""Runs one case as the host's request describes it: load, set going, read the answer, and say how it ended."""

import builtins
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

from grader.core.protocol import MOST_WARNINGS, Note, Request, Stop, Term, Watch, Way

from . import calling, endings, frames, parsing, repeating, requirements, sharing, watchers
from .answers import Reader
from .calling import Caller
from .loader import Loader, Place, Source
from .monitor import Monitor
from .recorder import Facts, HostRecorder
from .search import finding, trial
from .search.coverage import Coverage
from .stack import Stack
from .tracing import Tracer

_reserve = [bytes(2**18)]  # Room to describe a MemoryError in, when the student has taken all the rest.


class _Copy(Stack):
    """Where moves are printed or returned, a stack is only to look at, and to try anything on."""

    insert, extend, clear, reverse, sort = list.insert, list.extend, list.clear, list.reverse, list.sort  # type: ignore[assignment]
    __setitem__, __iadd__, __imul__ = list.__setitem__, list.__iadd__, list.__imul__
    pop, remove, __delitem__ = list.pop, list.remove, list.__delitem__  # type: ignore[assignment]


class _Label(_Copy):
    """For feedback, when code may be printing a stack to mean its name."""

    def __repr__(self) -> str:
        return self.name


class Case:
    def __init__(self, request: Request, source: Source, recorder: HostRecorder) -> None:
        self._request = request
        self._source = source
        self._recorder = recorder
        recorder.is_experiment = "most_steps" in request
        self._watch = request.get("watch", [None])[0]
        self._warned: set[tuple[str, int]] = set()
        self._monitor = Monitor()
        self._coverage = Coverage() if "survey" in request else None
        self._caller: Caller | None = None
        self._reader: Reader | None = None
        self._tracer: Tracer | None = None
        self._moved_recursively = self._was_started = False

    @cached_property
    def _repeats(self) -> repeating.Repeats:
        recorder = self._recorder
        return repeating.Repeats(lambda: recorder.count, lambda: recorder.end(Stop.REPEATS, "", ""))

    def run(self) -> Facts:
        skipped = {(file, number) for file, number in self._request["skip"]}
        with Loader(self._source, skipped, self._announce, self._warn) as loader, self._monitor:
            vars(builtins)[parsing.PRINT_FAILED] = self._on_failed_print
            try:
                ending = self._load_and_run(loader)
            except BaseException as error:
                if isinstance(error, MemoryError):
                    _reserve.clear()
                sys.settrace(None)
                if self._coverage:
                    self._coverage.failed_at = {(each.f_code.co_filename, at) for each, at in frames.of_error(error)}
                briefly = {"stop": Stop.MEMORY if isinstance(error, MemoryError) else Stop.EXCEPTION}
                ending = briefly if "most_steps" in self._request else self._explain(error, loader)
                with suppress(*[SystemExit] * self._recorder.is_experiment):
                    self._recorder.console.drain()  # Moves that were printed before the error come before it.
            sys.settrace(None)
            sys.setprofile(None)
            if self._recorder.has_ended:
                ending = {"stop": Stop.EXCEPTION}
            if self._coverage and self._was_started:
                survey = finding.survey(self._source, self._coverage, self._request["reading"], self._request["survey"])
                self._recorder.flush({Note.SURVEY: survey})
            if self._watch == Watch.REQUIREMENTS and self._tracer:
                moves, has_returned = self._recorder.count // 2, "stop" not in ending
                missed = requirements.missed(self._source, self._tracer, self._moved_recursively, moves, has_returned)
                ending["missed"] = missed
            frames.forget_arguments()
            facts = {"entry": self._source.entry, "shares_state": self._source.shares_state}
            return ending | facts | (self._caller.facts if self._caller else {}) | {"was_started": self._was_started}

    def _explain(self, error: BaseException, loader: Loader) -> Facts:
        cause = loader.root_cause(error)
        got_nothing = bool(self._caller and self._caller.got_nothing and not self._recorder.count)
        ending = calling.explain(cause, loader, got_nothing)
        if self._was_started:
            ending |= endings.needed_name(error, cause, loader.entry_statements)
            ending |= endings.seen_in_the_code(cause, ending, loader.entry_statements)
        if isinstance(cause, SyntaxError):
            ending |= endings.not_plain_code(cause, self._source.texts.get(cause.filename or "", ""))
        return ending

    def _load_and_run(self, loader: Loader) -> Facts:
        request, recorder, source = self._request, self._recorder, self._source
        reading = request["reading"]
        for path in source.course_files:
            source.parsed(path)
        drive = calling.load_driver(loader, source.driver, len(request["start"])) if source.driver else None
        source.parsed(source.entry)
        if "files" in request:
            source.compile_imported()
            recorder.flush({Note.COMPILED: True})
        self._monitor_code(loader)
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

    def _monitor_code(self, loader: Loader) -> None:
        request, source = self._request, self._source
        for path in {patch[0] for patch in request.get("patches", ())}:
            patches = [(start, end, new) for file, start, end, new in request["patches"] if file == path]
            loader.edited[path] = trial.edited(path, source.parsed(path), patches, source.guards_prints)
        if "most_steps" not in request and self._watch not in (Watch.STEPS, Watch.STALL, Watch.REPEATS):
            return
        statements = (each for path, _ in source.students_parsed() for each in loader.statements(path))
        codes = list(sharing.nested([statement.code for statement in statements]))
        if self._watch == Watch.REPEATS:
            nodes = [each.node for _, parsed in source.students_parsed() for each in parsed.statements]
            if not source.shares_state and repeating.can_be_proved(nodes):
                self._monitor.listen(codes, "JUMP", self._repeats.on_jump)
            return
        if "most_steps" not in request:
            self._monitor.listen(list(filter(frames.changes_parameters, codes)), "PY_START", frames.note_arguments)
            return
        counter = trial.StepCounter(request["most_steps"])
        for event in ("JUMP", "PY_START"):
            self._monitor.listen(codes, event, counter)
        if self._coverage:
            self._monitor.listen(codes, "LINE", self._coverage.on_line)

    def _on_failed_print(self) -> None:
        error, frame = sys.exc_info()[1], sys._getframe(1)
        if not isinstance(error, Exception) or isinstance(error, RecursionError | MemoryError):
            raise
        self._warn(frame.f_code.co_filename, frame.f_lineno, error, Note.PRINT_FAILED)

    def _stacks(self) -> list[Stack]:
        request, reading = self._request, self._request["reading"]
        if reading["by"] == Way.STACKS:
            return self._recorder.stacks(reading["labels"], request["start"], request["n"])
        kind = _Label if reading.get("is_loose") else _Copy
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
            case [Watch.REPEATS, _, _]:
                self._repeats.is_on = True
                return lambda count: None
            case [Watch.REQUIREMENTS, _, _]:
                self._tracer = Tracer()
                return self._note_recursion
        return None

    def _note_recursion(self, count: int) -> None:
        self._moved_recursively |= bool(self._tracer and self._tracer.is_recursing)

    def _announce(self, place: Place | None) -> None:
        if self._watch == Watch.EAGERLY:
            self._recorder.flush({Note.STATEMENT: place})

    def _warn(self, path: str, line: int, error: BaseException, note: Note = Note.WARNING) -> None:
        is_news = len(self._warned) < MOST_WARNINGS and (path, line) not in self._warned
        if is_news and path not in self._source.course_files and "most_steps" not in self._request:
            self._warned.add((path, line))
            self._recorder.flush({note: endings.raised(error) | {"frames": [(path, line, "", 0)]}})
