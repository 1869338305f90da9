"""Reads the calls in progress from a watched build's memory."""

import struct
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.common.text import printable, shorten
from grader.core.program import Ending, Place
from grader.core.words import Stop
from grader.languages.calls import CallTree, Moment
from grader.languages.cpp.rewriting import MOST_SHOWN, Rewriter, Site
from grader.languages.cpp.run import Ended, Event, ModuleRun, Shared
from grader.languages.inspector import STALL_FUEL, Recursion

_FRAME, _ARGUMENT = struct.Struct("<IiIII"), struct.Struct("<ii20s")
_NUMBER, _CHARACTER, _TRUTH, _TEXT, _STACK = range(1, 6)
_DEEPEST = 100_000
_BATCH = 8192  # No more operations than this come at once.
_MOST_MEASURED = 3  # Descents of one function. Measuring one is slow.
_PAGE = 4096


class _Frame(NamedTuple):
    address: int
    serial: int
    site: Site
    argument_count: int


class Follower:
    """Notes where the run ended, and which statements it ran."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.tree: CallTree[int] = CallTree(self._describe)
        self.steps: list[Moment] = []
        self.last = Moment()
        self.sites_run: set[int] = set()
        self._rewriter = rewriter
        self._thrown_at = Moment()
        self._steps_before = 0
        self._run: ModuleRun | None = None
        self._frames: dict[int, _Frame] = {}

    def on_operations(self, run: ModuleRun, before: int) -> None:
        """Nothing is wanted of them."""

    def on_event(self, run: ModuleRun, event: int) -> None:
        if event == Event.THROW:  # By the time that it is known to be uncaught, the calls are gone.
            self._thrown_at = self._moment(run)

    def on_end(self, run: ModuleRun) -> None:
        last_steps = run.shared.last_step[: len(self._rewriter.sites)]
        self.sites_run = {number for number, step in enumerate(last_steps) if step > self._steps_before}
        self.last = self._moment(run)
        if self.last.call < 0 and run.ending.stop is Stop.FAULT:
            self.last = self._thrown_at

    def _moment(self, run: ModuleRun) -> Moment:
        frames = self._chain(run, self.tree.numbers)
        self._run, self._frames = run, {frame.serial: frame for frame in frames}
        return self.tree.add([(frame.serial, frame.site.place.line) for frame in frames])

    def _chain(self, run: ModuleRun, known: Container[int] = (), most: int = _DEEPEST) -> list[_Frame]:
        """Outermost first, from the innermost that is known."""
        memory, sites, address = run.instance.memory(), self._rewriter.sites, run.shared.innermost
        frames: list[_Frame] = []
        while 0 < address < len(memory) - _FRAME.size - MOST_SHOWN * _ARGUMENT.size and len(frames) < most:
            caller, serial, _, site, count = _FRAME.unpack_from(memory, address)
            if site >= len(sites):
                break
            frames.append(_Frame(address, serial, sites[site], min(count, MOST_SHOWN)))
            address = 0 if serial in known else caller
        return frames[::-1]

    def _describe(self, serial: int) -> tuple[str, str, tuple[str, ...]]:
        assert self._run
        run, frame = self._run, self._frames[serial]
        start = frame.address + _FRAME.size
        arguments = _ARGUMENT.iter_unpack(run.instance.memory()[start : start + frame.argument_count * _ARGUMENT.size])
        shown = tuple(printable(_shown(run, *argument)) for argument in arguments)
        return frame.site.place.file, self._rewriter.tree.functions[frame.site.function].name, shown


class StepsFollower(Follower):
    """Notes the line and the calls in progress for the operations from `first` up to `last`."""

    def __init__(self, rewriter: Rewriter, first: int, last: int) -> None:
        super().__init__(rewriter)
        self._first, self._last = first, last

    def on_event(self, run: ModuleRun, event: int) -> None:
        """A call that only throws is no part of a replay."""

    def on_operations(self, run: ModuleRun, before: int) -> None:
        sent = run.meter.operations
        run.shared.is_eager = sent + _BATCH >= self._first
        if count := len(range(max(before, self._first), min(sent, self._last))):
            self.steps += [self._moment(run)] * count
            if sent >= self._last:
                raise Ended(Ending(Stop.DISMISSED))


class StallFollower(Follower):
    """From operation `first` on, the code is followed only for long enough to see which statements it still runs."""

    def __init__(self, rewriter: Rewriter, first: int) -> None:
        super().__init__(rewriter)
        self._first = first
        self._has_stalled = False

    def on_operations(self, run: ModuleRun, before: int) -> None:
        sent = run.meter.operations
        run.shared.is_eager = 0 < self._first - sent <= _BATCH
        if sent >= self._first and not self._has_stalled:
            self._has_stalled = True
            self._steps_before = run.shared.steps
            run.meter.cut_to(STALL_FUEL)

    def on_end(self, run: ModuleRun) -> None:
        self._steps_before = (self._steps_before + run.shared.steps) // 2  # A loop that has ended is no part of it.
        super().on_end(run)


@dataclass
class _InnerCalls:
    """Of one function."""

    place: Place | None = None
    operations: int = 0
    gathered: int = 0
    descents: set[int] = field(default_factory=set)
    """Each as a hash of the arguments of all its calls."""
    calls: int = 0
    calls_seen: int = 0
    """In all its descents so far."""
    began_at: int | None = None
    """How many operations there had been, while one is in progress."""
    times_measured: int = 0
    memory_before: tuple[int, bytes] | None = None
    """An address, and all from there on."""


class RecursionFollower(Follower):
    def __init__(self, rewriter: Rewriter) -> None:
        super().__init__(rewriter)
        self.recursions: list[Recursion] = []
        self._inner: dict[int, _InnerCalls] = defaultdict(_InnerCalls)

    def on_operations(self, run: ModuleRun, before: int) -> None:
        run.shared.follows_recursion = True

    def on_event(self, run: ModuleRun, event: int) -> None:
        if event < Event.INNER_CALL_BEGINS or not (frames := self._chain(run, most=2)):
            return
        frame = frames[-1]
        inner = self._inner[frame.site.function]
        if event == Event.INNER_CALL_BEGINS:
            inner.place = inner.place or frames[0].site.place
            inner.began_at = run.meter.operations
            if not inner.memory_before and inner.times_measured < _MOST_MEASURED:
                inner.memory_before = frame.address, _data_from(run, frame.address)
        elif event == Event.INNER_CALL_ENDS:
            self._count_operations(run, inner)
        else:
            self._end_descent(run, frame.site.function)
            self._count_gathered(run, inner, frame.address)

    def on_end(self, run: ModuleRun) -> None:
        super().on_end(run)
        shared, functions = run.shared, self._rewriter.tree.functions
        for function, inner in self._inner.items():
            self._count_operations(run, inner)
            self._end_descent(run, function)
            if inner.place:
                definition = functions[function]
                counts = shared.depths[function], inner.calls, len(inner.descents), len(definition.parameters)
                self.recursions.append(
                    Recursion(definition.place, inner.place, *counts, inner.operations, inner.gathered)
                )

    def _end_descent(self, run: ModuleRun, function: int) -> None:
        shared, inner = run.shared, self._inner[function]
        calls = shared.inner_calls[function] - inner.calls_seen
        if calls > 0:
            inner.descents.add(shared.arguments_hash)
            inner.calls = max(inner.calls, calls)
        inner.calls_seen += calls
        shared.arguments_hash = 0

    def _count_gathered(self, run: ModuleRun, inner: _InnerCalls, frame_address: int) -> None:
        """The stack grows down, so what lies above the outer call's frame is its callers' and the globals."""
        if inner.memory_before:
            start, before = inner.memory_before
            inner.gathered += _changed_bytes(before[max(0, frame_address - start) :], _data_from(run, frame_address))
            inner.times_measured += 1
            inner.memory_before = None

    def _count_operations(self, run: ModuleRun, inner: _InnerCalls) -> None:
        if inner.began_at is not None:
            inner.operations += run.meter.operations - inner.began_at
            inner.began_at = None


def _data_from(run: ModuleRun, address: int) -> bytes:
    """The guest's memory from there on, with the part that it shares with the host blanked out."""
    memory = run.instance.memory()
    start = max(address, run.instance.address_of("grader_shared"))
    size = len(bytes(Shared()))
    return b"".join([memory[address:start], bytes(size), memory[start + size :]])


def _changed_bytes(before: bytes, after: bytes) -> int:
    count = 0
    for start in range(0, len(after), _PAGE):
        old, new = before[start : start + _PAGE], after[start : start + _PAGE]
        if old != new:
            difference = int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
            count += _PAGE - difference.to_bytes(_PAGE, "little").count(0)
    return count


def _shown(run: ModuleRun, kind: int, value: int, text: bytes) -> str:
    if kind == _STACK:
        return run.label(value).replace("a stack of its own", "<stack>").removeprefix("a ")
    if kind == _TEXT:
        return '"' + shorten(text.partition(b"\0")[0].decode(errors="ignore"), 19) + '"'
    return {_NUMBER: str(value), _CHARACTER: repr(chr(value % 256)), _TRUTH: str(bool(value)).lower()}.get(kind, "...")
