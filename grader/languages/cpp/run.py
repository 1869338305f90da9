"""One run of a module: what is put in its memory, and what is read from it. The student's code may have written any."""

import ctypes
from collections.abc import Iterable
from enum import IntEnum
from math import isfinite
from typing import NoReturn, Protocol

from grader.common.text import printable
from grader.core import trace
from grader.core.fuel import Meter
from grader.core.program import CourseError, Ending, Output, Total
from grader.core.puzzle import Case
from grader.core.trace import MAX_STACKS
from grader.core.words import Stop, Way
from grader.exercise.answers import Reading
from grader.exercise.calls import Call
from grader.exercise.model import Exercise
from grader.exercise.terms import Expression
from grader.languages.cpp import harness
from grader.languages.output import KEPT_BYTES, shown_tail
from grader.languages.printed import Meanings, PrintedMoves
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Instance, Module, Unfit

MOST_SITES = 8192
_Int = ctypes.c_int32
_GUESTS_OWN = {
    *(Stop.RETURNED, Stop.EXIT, Stop.FAULT, Stop.MEMORY),
    *(Stop.EMPTY_POP, Stop.EMPTY_PEEK, Stop.UNKNOWN_ITEM, Stop.NOT_A_STACK_OPERATION),
}
_STACK_NEARLY_FULL = 2**16
_STANDARD_OUTPUT = 1
_ON_PURPOSE = ("failed its own assert", "threw")


class Event(IntEnum):
    FLUSH, CALLING, READ, KEY, THROW, END, INNER_CALL_BEGINS, INNER_CALL_ENDS, OUTER_CALL_ENDS = range(9)


class Shared(ctypes.Structure):
    """As in guest/shared.h."""

    _fields_ = (
        *((name, _Int) for name in ("stacks", "size", "is_script", "is_recorded", "is_eager", "follows_recursion")),
        ("most_steps", _Int),
        *(("heights", _Int * MAX_STACKS), ("items", _Int * trace.MAX_ITEMS), ("arguments", _Int * 32)),
        *(("texts", ctypes.c_ubyte * 4096), ("typed_count", _Int), ("typed", ctypes.c_ubyte * 1024)),
        ("choices", ctypes.c_ubyte * MOST_SITES),
        *(("operation_count", _Int), ("operations", ctypes.c_ubyte * 8192)),
        *(("printed_count", _Int), ("printed_to", _Int), ("printed", ctypes.c_ubyte * 8192)),
        *(("stop", ctypes.c_char * 32), ("detail", ctypes.c_char * 300)),
        *((name, _Int) for name in ("subject", "status", "has_total")),
        ("total", ctypes.c_double),
        *((name, _Int) for name in ("innermost", "arguments_hash", "steps", "activity")),
        *((name, _Int * MOST_SITES) for name in ("last_step", "inner_calls", "depths")),
    )


class RunWatcher(Protocol):
    """Watches a run of a watched build. Each method may look at the run's memory, and may end the run."""

    def on_operations(self, run: "ModuleRun", before: int) -> None:
        """Also called once with none, before the first."""

    def on_event(self, run: "ModuleRun", event: int) -> None: ...
    def on_end(self, run: "ModuleRun") -> None: ...


class Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class ModuleRun:
    instance: Instance
    shared: Shared

    def __init__(
        self, exercise: Exercise, case: Case, meter: Meter, reading: Reading | None = None, call: Call | None = None
    ) -> None:
        """`reading` and `call` stand in for the exercise's own."""
        self.meter = meter
        self.operations: list[str] = []
        """Of moves that have been read from what was printed, and not yet sent."""
        self.batch = meter.allowed.batch
        self.ending = Ending(Stop.FORGERY)
        self._exercise = exercise
        self._case = case
        self._reading = reading or exercise.task.answer.reading()
        self._call = call or exercise.task.call
        self._alphabet = trace.alphabet(len(exercise.stacks), case.n)
        self._typed = exercise.task.typed(case.n).encode().splitlines(keepends=True)
        self._reader: PrintedMoves | None = None
        self._tail, self._written = b"", 0
        self._has_begun = False
        self._has_input_run_out = False
        """Whether a script asked for more after a move. Then it has returned, however it ends."""

    def make(
        self,
        module: Module,
        deadline: Deadline,
        *,
        watcher: RunWatcher | None = None,
        switches: Iterable[tuple[int, int]] = (),
        most_steps: int = 0,
    ) -> Ending:
        """The options are for a watched build. Each switch comes with its position."""
        self._watcher, self._switches, self._most_steps = watcher, switches, most_steps
        deadline.check()
        own_deadline = Deadline(self.meter.allowed.seconds, "case_seconds")
        try:
            module.run(self, self._exercise.memory_mb * 2**20, deadline, own_deadline)
        except MemoryError:
            self.ending = Ending(Stop.MEMORY)  # Its global variables alone are too large.
        except Unfit:
            self.ending = Ending(Stop.FORGERY)
        ending = self.ending._replace(output=self._output())
        if ending.stop is Stop.FAULT and self._exercise.task.provides:
            # A crash has no line, so it may have been in a provided file.
            return ending._replace(course_error=CourseError(None, ending.detail.startswith(_ON_PURPOSE)))
        return ending

    def _output(self) -> Output:
        tail = shown_tail(self._tail.decode(errors="ignore"))
        if not (reader := self._reader):
            return Output(tail, self._written)
        quotes = printable(reader.first_other_line), printable(reader.near_miss)
        return Output(tail, self._written, *quotes, reader.is_input_unread, self._has_input_run_out)

    # As the module's host

    def start(self, instance: Instance) -> None:
        self.instance = instance
        try:
            self.shared = shared = Shared.from_buffer(instance.memory(), instance.address_of("grader_shared"))
        except ValueError:
            raise Unfit from None
        piles = self._case.puzzle.start
        shared.stacks, shared.size, shared.most_steps = len(piles), self._case.n, self._most_steps
        shared.is_script = not self._call
        shared.is_recorded = self._reading["by"] is Way.STACKS
        shared.heights[: len(piles)] = list(map(len, piles))
        shared.items[: self._case.puzzle.size] = [item for pile in piles for item in pile]
        self._give(harness.given(self._call.for_size(self._case.n)) if self._call else ())
        for switch, position in self._switches:
            shared.choices[switch] = position
        instance.fuel = self.meter.fuel

    def _give(self, arguments: Iterable[Expression]) -> None:
        texts = b""
        for place, (_, value) in enumerate(arguments):
            self.shared.arguments[place] = len(texts) if isinstance(value, str) else value
            texts += value.encode() + b"\0" if isinstance(value, str) else b""
        self.shared.texts[: len(texts)] = list(texts)

    def on_event(self, event: int) -> bool:
        try:
            self._drain()
            if event == Event.CALLING and not self._has_begun:
                self._begin()
            elif event == Event.READ:
                self._type_a_line()
            elif event == Event.KEY:
                if self._reader and self._reader.position in self._case.puzzle.goals:  # It may only be pausing.
                    self._end_if_answered()
            elif event == Event.END:
                raise Ended(self._guests_ending())
            elif self._watcher:
                self._watcher.on_event(self, event)
        except Ended as ended:
            # The guest knows what it was that it pushed.
            is_unknown = (
                event == Event.END and ended.ending.stop is Stop.DISMISSED and self.shared.stop == b"unknown-item"
            )
            self._finish(self._guests_ending() if is_unknown else ended.ending)
            return False
        self.instance.fuel = self.meter.fuel
        return True

    def on_stop(self, stop: Stop, fault: str) -> None:
        if stop is Stop.CRASH and self.instance.address_of("__stack_pointer") < _STACK_NEARLY_FULL:
            stop = Stop.RECURSION
        ending = Ending(stop)
        if stop is Stop.CRASH:
            ending = Ending(Stop.FAULT, detail=fault or "crashed, as it would through a bad pointer")
        try:
            self._drain()
            if self._has_input_run_out:
                ending = self._returned()
        except Ended as ended:
            ending = ended.ending
        self._finish(ending)

    def _finish(self, ending: Ending) -> None:
        self.ending = ending
        if self._watcher:
            self._watcher.on_end(self)

    def _begin(self) -> None:
        self._has_begun, reading = True, self._reading
        if reading["by"] is Way.PRINTING or reading["total"]:
            self._reader = PrintedMoves(reading, self._case.puzzle.start, self._case.n, self, Meanings())
            if self._typed:
                self._reader.expect_input()
        if self._watcher:
            self._watcher.on_operations(self, 0)

    def _type_a_line(self) -> None:
        line, reader = self._typed.pop(0)[: len(self.shared.typed)] if self._typed else b"", self._reader
        self.shared.typed[: len(line)], self.shared.typed_count = list(line), len(line)
        self._keep(line)
        if reader and line:
            reader.on_read(not self._typed)
        elif reader and not self._call and reader.stated:
            self._has_input_run_out = True
            # The C library never asks again, and `cin >> n` would leave a loop to solve the same size for ever.
            self._end_if_answered()

    def _end_if_answered(self) -> None:
        """A script that asks for more when it has given its whole answer has finished."""
        reader = self._reader
        if self._call or not reader or reader.stated < max(self._case.target_moves, 1):
            return
        if reader.total or not self._reading["total"]:
            raise Ended(self._returned())

    def _guests_ending(self) -> Ending:
        shared = self.shared
        stop = next((each for each in _GUESTS_OWN if each.encode() == shared.stop), Stop.FORGERY)
        if stop is Stop.RETURNED and self._call:
            ending = self._returned()
            total = _number(shared.total) if shared.has_total and self._reading["returns_total"] else None
            return ending if total is None else ending._replace(total=Total(total))
        if self._has_input_run_out:
            return self._returned()
        if stop in (Stop.RETURNED, Stop.EXIT):
            return Ending(Stop.EXIT, detail=str(shared.status)) if self._call or shared.status else self._returned()
        return Ending(
            stop, self.label(shared.subject), printable(shared.detail.decode(errors="replace")).replace("__2::", "")
        )

    def _returned(self) -> Ending:
        if not self._reader:
            return Ending(Stop.RETURNED)
        self._reader.finish_printing()
        self.flush()
        return Ending(Stop.RETURNED, total=Total(*self._reader.total) if self._reader.total else None)

    def label(self, origin: int) -> str:
        is_copy, stack = divmod(origin, MAX_STACKS)
        if is_copy not in (0, 1) or stack >= len(self._exercise.labels):
            return "a stack of its own"
        name = self._exercise.labels[stack]
        return f"a copy of {name}" if is_copy else name

    def _drain(self) -> None:
        self.meter.read(self.instance.fuel)
        shared = self.shared
        count, length, shared.operation_count, shared.printed_count = shared.operation_count, shared.printed_count, 0, 0
        if length > 0:
            self._keep(printed := bytes(memoryview(shared.printed)[:length]))
            if self._reader and shared.printed_to == _STANDARD_OUTPUT:
                self._reader.on_print(printed)
                self.flush()
        if count > 0:
            operations = str(memoryview(shared.operations)[: 2 * count], "utf-16-le", "replace")
            if operations.strip(self._alphabet) or self._reading["by"] is not Way.STACKS:
                raise Ended(Ending(Stop.FORGERY))
            self._send(operations)

    def _keep(self, text: bytes) -> None:
        self._tail, self._written = (self._tail + text)[-KEPT_BYTES:], self._written + len(text)

    def _send(self, operations: str) -> None:
        before = self.meter.operations
        stop = self.meter.take(operations)
        if self._watcher:
            self._watcher.on_operations(self, before)
        if stop:
            raise Ended(Ending(stop))

    # As the recorder of printed moves

    @property
    def count(self) -> int:
        return self.meter.operations + len(self.operations)

    def flush(self) -> None:
        operations = "".join(self.operations)
        self.operations.clear()
        if operations:
            self._send(operations)

    def end(self, stop: Stop, subject: str = "", detail: str = "") -> NoReturn:
        self.flush()
        raise Ended(Ending(stop, printable(subject), printable(detail[:300])))


def _number(value: float) -> float | None:
    """7.0 is 7."""
    if not isfinite(value) or abs(value) > 10**40:
        return None
    return int(value) if value.is_integer() else value
