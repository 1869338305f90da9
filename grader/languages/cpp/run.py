"""One run of a module: what is put in its memory, and what is read from it. The student's code may have written any."""

import ctypes
from collections.abc import Iterable
from enum import IntEnum
from typing import NoReturn, Protocol

from grader.common.text import printable
from grader.core import trace
from grader.core.ending import Ending
from grader.core.fuel import Allowance, Tank
from grader.core.protocol import MAX_STACKS, Expression, Reading, Stop, Way
from grader.core.trace import Listener
from grader.exercise.calls import Call
from grader.exercise.model import Case, Exercise
from grader.languages.cpp import harness
from grader.languages.cpp.rewriting import MOST_SITES
from grader.languages.output import KEPT_BYTES, shown_output
from grader.languages.printed import Meanings, PrintedMoves
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Instance, Module, Unfit

_Int = ctypes.c_int32
_GUESTS_OWN = {
    *(Stop.RETURNED, Stop.EXIT, Stop.FAULT, Stop.MEMORY),
    *(Stop.EMPTY_POP, Stop.EMPTY_PEEK, Stop.UNKNOWN_ITEM, Stop.NOT_A_STACK_OPERATION),
}
_STACK_NEARLY_FULL = 2**16
_STANDARD_OUTPUT = 1


class Event(IntEnum):
    FLUSH, CALLING, READ, THROW, END = range(5)


class Shared(ctypes.Structure):
    """As in guest/shared.h."""

    _fields_ = (
        *((name, _Int) for name in ("stacks", "size", "is_recorded", "is_eager", "most_steps")),
        *(("heights", _Int * MAX_STACKS), ("items", _Int * trace.MAX_ITEMS), ("arguments", _Int * 32)),
        *(("texts", ctypes.c_ubyte * 4096), ("typed_count", _Int), ("typed", ctypes.c_ubyte * 1024)),
        ("choices", ctypes.c_ubyte * MOST_SITES),
        *(("operation_count", _Int), ("operations", ctypes.c_ubyte * 8192)),
        *(("printed_count", _Int), ("printed_to", _Int), ("printed", ctypes.c_ubyte * 8192)),
        *(("stop", ctypes.c_char * 32), ("detail", ctypes.c_char * 300)),
        *((name, _Int) for name in ("subject", "has_total", "total", "innermost")),
        *((name, _Int) for name in ("steps", "recursive_calls", "first_recursion")),
        ("last_step", _Int * MOST_SITES),
    )


class Watcher(Protocol):
    """Each method may look at the run's memory."""

    def on_operations(self, run: "Run", before: int) -> None:
        """Also called once with none, before the first. It may end the run."""

    def on_throw(self, run: "Run") -> None: ...
    def on_end(self, run: "Run") -> None: ...


class Ended(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Run:
    instance: Instance
    shared: Shared

    def __init__(
        self,
        exercise: Exercise,
        case: Case,
        allowed: Allowance,
        listener: Listener | None,
        reading: Reading,
        *,
        call: Call | None = None,
        is_quick: bool = False,
    ) -> None:
        """`call` stands in for the exercise's own. A quick try gets its fuel a portion at a time."""
        self.tank = Tank(allowed, allowed.fuel, allowed.brief_fuel if is_quick else None)
        self.operations: list[str] = []
        """Of moves that have been read from what was printed, and not yet sent."""
        self.ending = Ending(Stop.FORGERY)
        self.sent = self._fuel_spent = 0
        self._exercise = exercise
        self._case = case
        self._allowed = allowed
        self._listener = listener
        self._reading = reading
        self._call = call or exercise.task.call
        self._alphabet = trace.alphabet(len(exercise.stacks), case.n)
        self._typed = (exercise.task.stdin or "").replace("{n}", str(case.n)).encode().splitlines(keepends=True)
        self._reader: PrintedMoves | None = None
        self._tail, self._written = b"", 0
        self._was_started = self._was_long = False

    def make(
        self,
        module: Module,
        deadline: Deadline,
        *,
        watcher: Watcher | None = None,
        switches: Iterable[tuple[int, int]] = (),
        most_steps: int = 0,
    ) -> Ending:
        """The options are for a watched build. Each switch comes with its position."""
        self._watcher, self._switches, self._most_steps = watcher, switches, most_steps
        if self._listener:
            self._listener.restart()
        deadline.check()
        try:
            module.run(
                self, self._exercise.memory_mb * 2**20, deadline, Deadline(self._allowed.seconds, "case_seconds")
            )
        except MemoryError:
            self.ending = Ending(Stop.MEMORY)  # Its global variables alone are too large.
        except Unfit:
            self.ending = Ending(Stop.FORGERY)
        finally:
            self._listener = None
        was_long = self._was_long or self.sent > self._allowed.brief_operations or self.ending.stop is Stop.FUEL
        output = shown_output(self._tail.decode(errors="ignore"), self._written)
        return self.ending._replace(
            output=output, was_started=self._was_started, was_long=was_long, fuel_spent=self._fuel_spent
        )

    # As the module's host

    def start(self, instance: Instance) -> None:
        self.instance = instance
        try:
            self.shared = shared = Shared.from_buffer(instance.memory(), instance.address_of("grader_shared"))
        except ValueError:
            raise Unfit from None
        piles = self._case.puzzle.start
        shared.stacks, shared.size, shared.most_steps = len(piles), self._case.n, self._most_steps
        shared.is_recorded = self._reading["by"] is Way.STACKS
        shared.heights[: len(piles)] = list(map(len, piles))
        shared.items[: self._case.puzzle.size] = [item for pile in piles for item in pile]
        self._give(harness.given(self._call.for_size(self._case.n)) if self._call else ())
        for switch, position in self._switches:
            shared.choices[switch] = position
        instance.fuel = self.tank.grant

    def _give(self, arguments: Iterable[Expression]) -> None:
        texts = b""
        for place, (_, value) in enumerate(arguments):
            self.shared.arguments[place] = len(texts) if isinstance(value, str) else value
            texts += value.encode() + b"\0" if isinstance(value, str) else b""
        self.shared.texts[: len(texts)] = list(texts)

    def on_event(self, event: int) -> bool:
        try:
            self._drain()
            if event == Event.CALLING and not self._was_started:
                self._begin()
            elif event == Event.READ:
                self._type_a_line()
            elif event == Event.THROW and self._watcher:
                self._watcher.on_throw(self)
            elif event == Event.END:
                raise Ended(self._guests_ending())
        except Ended as ended:
            # The guest knows what it was that it pushed.
            is_unknown = (
                event == Event.END and ended.ending.stop is Stop.DISMISSED and self.shared.stop == b"unknown-item"
            )
            self._finish(self._guests_ending() if is_unknown else ended.ending)
            return False
        return True

    def on_stop(self, stop: Stop, fault: str) -> None:
        if stop is Stop.CRASH and self.instance.address_of("__stack_pointer") < _STACK_NEARLY_FULL:
            stop = Stop.RECURSION
        ending = Ending(stop)
        if stop is Stop.CRASH:
            ending = Ending(Stop.FAULT, detail=fault or "crashed, as it would through a bad pointer")
        try:
            self._drain()
        except Ended as ended:
            ending = ended.ending
        self._finish(ending)

    def _finish(self, ending: Ending) -> None:
        self._meter(0)
        facts = self._reader.facts if self._reader else {}
        if not ending.code:
            ending = ending._replace(detail=printable(facts.get("detail", "")), total=facts.get("total", ending.total))
        self.ending = ending._replace(
            near_miss=printable(facts.get("near_miss", "")), has_read=facts.get("has_read", True)
        )
        if self._watcher:
            self._watcher.on_end(self)

    def _begin(self) -> None:
        self._was_started, reading = True, self._reading
        if reading["by"] is Way.PRINTING or reading["total"]:
            self._reader = PrintedMoves(reading, self._case.puzzle.start, self._case.n, self, Meanings())
            if self._typed:
                self._reader.hold_prompts()
                self._reader.facts["has_read"] = False
        if self._watcher:
            self._watcher.on_operations(self, 0)

    def _type_a_line(self) -> None:
        line, reader = self._typed.pop(0)[: len(self.shared.typed)] if self._typed else b"", self._reader
        self.shared.typed[: len(line)], self.shared.typed_count = list(line), len(line)
        self._keep(line)
        if reader and line:
            reader.on_read(not self._typed)
        elif reader and not self._call and reader.stated and ("total" in reader.facts or not self._reading["total"]):
            raise Ended(self._returned())  # "Press Enter to finish", or a loop that asks for another size.

    def _guests_ending(self) -> Ending:
        shared = self.shared
        stop = next((each for each in _GUESTS_OWN if each.encode() == shared.stop), Stop.FORGERY)
        if stop is Stop.RETURNED and self._call:
            return self._returned()._replace(
                total=shared.total if shared.has_total and self._reading["returns_total"] else None
            )
        if stop in (Stop.RETURNED, Stop.EXIT):
            return Ending(Stop.EXIT) if self._call or shared.total else self._returned()
        return Ending(
            stop, self.label(shared.subject), printable(shared.detail.decode(errors="replace")).replace("__2::", "")
        )

    def _returned(self) -> Ending:
        if self._reader:
            self._reader.finish_printing()
            self.flush()
        return Ending(Stop.RETURNED)

    def label(self, origin: int) -> str:
        is_copy, stack = divmod(origin, MAX_STACKS)
        if is_copy not in (0, 1) or stack >= len(self._exercise.labels):
            return "a stack of its own"
        return "a copy of " * is_copy + self._exercise.labels[stack]

    def _drain(self) -> None:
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
        before, self.sent = self.sent, self.sent + len(operations)
        is_wanted = not self._listener or self._listener.feed(operations)
        self._meter(len(operations))
        if self._watcher:
            self._watcher.on_operations(self, before)
        if self.sent > self._allowed.operations or not is_wanted:
            raise Ended(Ending(Stop.OPERATIONS if is_wanted else Stop.DISMISSED))

    def _meter(self, operations: int) -> None:
        spent = self.tank.grant - (left := self.instance.fuel)
        self._fuel_spent += spent
        self._was_long |= spent > self._allowed.brief_fuel
        self.instance.fuel = self.tank.settle(left, operations)

    # As the recorder of printed moves

    @property
    def count(self) -> int:
        return self.sent + len(self.operations)

    @property
    def is_watched(self) -> bool:
        return False

    def flush(self) -> None:
        operations = "".join(self.operations)
        self.operations.clear()
        if operations:
            self._send(operations)

    def end(self, stop: Stop, subject: str, detail: str, **facts: object) -> NoReturn:
        self.flush()
        raise Ended(Ending(stop, printable(subject), printable(detail[:300])))
