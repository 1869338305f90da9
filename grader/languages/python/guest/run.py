"""Runs one case as the host's request describes it: load the code, set it going, read the answer, and end."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import ModuleType
from typing import NoReturn

from grader.core.words import Stop, Way
from grader.languages.python.protocol import MOST_WARNINGS, Note, Request

from . import calling, endings, first_call, script
from .answers import AnswerReader
from .calling import Caller
from .loader import Loader
from .recorder import Facts, HostRecorder, Stopped
from .source import Source
from .stack import Stack
from .world import World

_PROGRAMS_INPUT = "3\n"  # Whatever n is, so that a function which ignores its own n gains nothing.
_MOST_QUESTIONS = 10  # A menu that is never given the choice that it wants must still come to an end.
_OF_THE_RUNNING_LINE = (Stop.UNKNOWN_ITEM, Stop.NOT_A_STACK_OPERATION, Stop.EXIT)
_reserve = [bytes(2**18)]  # Room to describe a MemoryError in, when the student has taken all the rest.


class Observer:
    """What an inspection may do at each stage of a run. A run for marks has none."""

    def before_loading(self, run: "Run") -> None: ...
    def before_call(self) -> None: ...
    def before_ending(self, facts: Facts, error: BaseException | None) -> None: ...


class _StackToLookAt(Stack):
    """Where moves are printed or returned, a stack is only to look at, and to try anything on."""

    insert, extend, clear, reverse, sort = list.insert, list.extend, list.clear, list.reverse, list.sort  # type: ignore[assignment]
    __setitem__, __iadd__, __imul__ = list.__setitem__, list.__iadd__, list.__imul__
    pop, remove, __delitem__ = list.pop, list.remove, list.__delitem__  # type: ignore[assignment]


class _Label(_StackToLookAt):
    """For feedback, when code may be printing a stack to mean its name."""

    def __repr__(self) -> str:
        return self.name


class Run:
    def __init__(
        self,
        request: Request,
        source: Source,
        world: World,
        emit: Callable[[str], object],
        observers: Sequence[Observer],
    ) -> None:
        self.request = request
        self.source = source
        self.console = world.console
        self.recorder = HostRecorder(emit, request["batch"], self._end_early)
        self.loader = Loader(source, {(file, number) for file, number in request["skip"]})
        self.reader: AnswerReader | None = None
        self.result: object = None
        self._world = world
        self._observers = observers
        self._drive: Callable[..., object] | None = None
        self._caller: Caller | None = None
        self._end_of_input: script.EndOfInput | None = None

    def perform(self) -> str:
        """Returns the last message, which is empty if the run has ended early."""
        with self.loader, suppress(Stopped):
            note = self.guarded(self._load_and_run)
            return self.recorder.message(note)
        return ""

    def guarded(self, action: Callable[[], None]) -> Facts:
        """The run's last note, however the action ends."""
        try:
            action()
        except Stopped:
            raise
        except BaseException as error:
            if isinstance(error, MemoryError):
                _reserve.clear()
            self._read_what_was_printed()
            return self._last_note(self._facts_of(error), error)
        return self._last_note({}, None)

    def _load_and_run(self) -> None:
        request, loader = self.request, self.loader
        try:
            if "files" in request:
                self.source.compile()
        finally:
            for observer in self._observers:
                observer.before_loading(self)
        if "only_load" in request:
            loader.on_statement = lambda running: self.recorder.flush({Note.STATEMENT: running})
        if "stdin" in request:
            self._run_script()
            return
        if self.source.driver:
            self._drive = calling.load_driver(loader, len(request["start"]))
        module = loader.new_entry_module(as_program=request["as_program"])
        if request["as_program"]:
            self._run_until_first_call(module)
        else:
            loader.run_entry(module)
        self._call(module)

    def _run_until_first_call(self, module: ModuleType) -> None:
        def call_in_its_place() -> NoReturn:
            self._send_last(self.guarded(lambda: self._call(module)))

        self.console.type_in(_PROGRAMS_INPUT)
        self.console.spare_lines = [_PROGRAMS_INPUT] * _MOST_QUESTIONS
        self.console.note_output(vars(module))
        self.loader.before_entry_statement = lambda: self.console.note_output(vars(module))
        try:
            first_call.run_until_first_call(self.loader, self.console, module, call_in_its_place)
        except (Stopped, MemoryError):
            raise
        except BaseException:
            pass  # It has ended without making that call, and ours follows.
        if self.recorder.has_ended:
            raise Stopped  # It caught the end of the run, and went on.

    def _call(self, module: ModuleType) -> None:
        request = self.request
        if "call" in request:
            for name in self.source.names:
                if vars(module).get(name) is None:
                    raise calling.missing(name, self.loader)
        if "only_load" in request:
            return
        if request["as_program"]:
            self.console.take_back(vars(module))
        self._world.on_exit = lambda status: self._exit_from_call()
        self._caller = caller = Caller(self.loader, module, self._stacks())
        self._begin()
        self.result = caller.drive(self._drive, request["n"]) if self._drive else caller.evaluate(request["call"])
        if self.reader:
            script.flush_streams(module)
            self.reader.take_result(self.result)
        self._finish_reading()

    def _exit_from_call(self) -> NoReturn:
        self._read_what_was_printed()
        self.recorder.end(Stop.EXIT)

    def _read_what_was_printed(self) -> None:
        """Moves that were printed before an error come before it."""
        self.console.flush()
        if self.reader:
            self.reader.release_prompts()

    def _run_script(self) -> None:
        request, console = self.request, self.console
        if "only_load" in request:
            return
        self._begin()
        assert self.reader
        if request["stdin"]:
            self.reader.expect_input()
        end_of_input = script.EndOfInput(self.reader, request["target_moves"], self._return_early)
        self._end_of_input = end_of_input
        console.type_in(request["stdin"])
        console.on_input = self.reader.on_read
        console.on_end_of_input = end_of_input.on_read

        def exit_at_once(status: int) -> NoReturn:
            if status == 0 or end_of_input.came_after_moves:
                self._return_early()
            self._exit_from_call()

        self._world.on_exit = exit_at_once
        module = self.loader.new_entry_module(as_program=True)
        try:
            self.loader.run_entry(module)
        except BaseException as error:
            if self.recorder.has_ended:
                raise
            script.shut_down(module)
            is_success = isinstance(error, SystemExit) and error.code in (None, 0)
            if isinstance(error, EOFError):  # Its moves may have waited in a buffer until now.
                self._finish_reading()
                end_of_input.on_read()
            if not (is_success or end_of_input.came_after_moves):
                raise
        else:
            script.shut_down(module)
        self._finish_reading()

    def _stacks(self) -> list[Stack]:
        request, reading = self.request, self.request["reading"]
        if reading["by"] == Way.STACKS:
            return self.recorder.stacks(reading["labels"], request["start"], request["n"])
        kind = _Label if reading["is_loose"] else _StackToLookAt
        return [kind(items, label) for label, items in zip(reading["labels"], request["start"], strict=True)]

    def _begin(self) -> None:
        """The case itself starts here. What was printed before is no part of it."""
        request, reading, console = self.request, self.request["reading"], self.console
        console.flush()
        console.forget()
        if reading["by"] != Way.STACKS or reading["total"] or reading["returns_total"] or "stdin" in request:
            self.reader = AnswerReader(reading, request["start"], request["n"], self.recorder)
            if reading["by"] == Way.PRINTING or reading["total"]:
                console.listener = self.reader.on_print
        for observer in self._observers:
            observer.before_call()

    def _finish_reading(self) -> None:
        if self.reader:
            self.console.flush()
            self.reader.finish_printing()

    def _return_early(self) -> NoReturn:
        self._finish_reading()
        self.recorder.end(Stop.RETURNED)

    def _end_early(self, facts: Facts) -> NoReturn:
        frame = sys._getframe()
        while frame.f_back and not self.source.is_own_frame(frame):
            frame = frame.f_back
        # A printed move is read some time after the line that printed it.
        is_placed = self.source.is_own_frame(frame) and facts["stop"] in _OF_THE_RUNNING_LINE
        place = (frame.f_code.co_filename, frame.f_lineno or 1) if is_placed else None
        self._send_last(self._last_note(facts | {"place": place}, None))

    def _send_last(self, note: Facts) -> NoReturn:
        self.recorder.flush(note)
        self.recorder.has_ended = True
        raise Stopped

    def _facts_of(self, error: BaseException) -> Facts:
        if "most_steps" in self.request:  # A trial only has to fail, and describing an error takes longer than one.
            return {"stop": Stop.MEMORY if isinstance(error, MemoryError) else Stop.EXCEPTION}
        was_given_none = bool(self._caller and self._caller.was_given_none and not self.recorder.count)
        return endings.of_error(self.loader.root_cause(error), self.loader, was_given_none)

    def _last_note(self, facts: Facts, error: BaseException | None) -> Facts:
        if self.recorder.has_ended:
            raise Stopped
        self.console.listener = None
        for observer in self._observers:
            observer.before_ending(facts, error)
        facts = self._answer_facts() | facts | self.output() | {"shares_state": self.source.shares_state}
        if "only_load" in self.request:
            facts["has_demo"] = self.source.has_demo()
        if "only_load" in self.request or "stdin" in self.request:
            facts["skipped"] = [
                endings.described(failure, self.source) | {"place": (path, line)}
                for path, line, failure in self.loader.skipped[:MOST_WARNINGS]
            ]
        return {Note.END: {key: value for key, value in facts.items() if value}}  # The host assumes the rest.

    def _answer_facts(self) -> Facts:
        return {"total": self.reader.total, "subject": self.reader.in_place_of_total} if self.reader else {}

    def output(self) -> Facts:
        """What has been printed so far."""
        facts = self.console.summary()
        if self.reader:
            facts["first_other_line"] = self.reader.first_other_line
            facts["near_miss"] = self.reader.near_miss
            facts["is_input_unread"] = self.reader.is_input_unread
        facts["has_input_run_out"] = bool(self._end_of_input and self._end_of_input.came_after_moves)
        return facts
