"""Reads the calls in progress from a watched build's memory."""

import struct
from collections import Counter
from collections.abc import Container
from typing import NamedTuple

from grader.common.text import printable, shorten
from grader.core.ending import Ending
from grader.core.fuel import Allowance, Tank
from grader.core.protocol import Cause, Stop, recursion_cause
from grader.core.report import CallInProgress, Frame
from grader.languages.cpp.rewriting import LOOPS, MOST_SHOWN, Rewriter, Site
from grader.languages.cpp.run import Ended, Run

_FRAME, _ARGUMENT = struct.Struct("<IiIII"), struct.Struct("<ii20s")
_NUMBER, _CHARACTER, _TRUTH, _TEXT, _STACK = range(1, 6)
_OUTER, _INNER = 5, 3  # As in Python's guest/frames.py, which the host cannot import.
_DEEPEST = 100_000
_BATCH = 8192  # No more operations than this come at once.
_STALL_FUEL = 300_000_000


class _Call(NamedTuple):
    address: int
    serial: int
    site: Site
    count: int  # type: ignore[assignment]


class Watcher:
    """Notes where the run ended, and which statements it ran."""

    def __init__(self, rewriter: Rewriter) -> None:
        self.frames: tuple[Frame, ...] = ()
        self.cause: Cause | None = None
        self.last_steps: list[int] = []
        self._rewriter = rewriter
        self._thrown: tuple[Frame, ...] = ()

    def on_operations(self, run: Run, before: int) -> None:
        """Nothing is wanted of them."""

    def on_throw(self, run: Run) -> None:
        self._thrown = self._folded(run, self._calls(run))

    def on_end(self, run: Run) -> None:
        self.last_steps = run.shared.last_step[: len(self._rewriter.sites)]
        if not self.frames:
            calls = self._calls(run)
            if run.ending.stop is Stop.RECURSION and calls:
                self._endless_recursion(run, calls)
            else:
                self.frames = self._folded(run, self._stuck(run, calls) if run.ending.stop is Stop.FUEL else calls)
            self.frames = self.frames or (self._thrown if run.ending.stop is Stop.FAULT else ())

    def _calls(self, run: Run, known: Container[int] = ()) -> list[_Call]:
        """Outermost first, from the innermost that is known."""
        memory, sites, address = run.instance.memory(), self._rewriter.sites, run.shared.innermost
        calls: list[_Call] = []
        while 0 < address < len(memory) - _FRAME.size - MOST_SHOWN * _ARGUMENT.size and len(calls) < _DEEPEST:
            caller, serial, _, site, count = _FRAME.unpack_from(memory, address)
            if site >= len(sites):
                break
            calls.append(_Call(address, serial, sites[site], min(count, MOST_SHOWN)))
            address = 0 if serial in known else caller
        return calls[::-1]

    def _arguments(self, run: Run, call: _Call) -> list[tuple[int, int, bytes]]:
        start = call.address + _FRAME.size
        return list(_ARGUMENT.iter_unpack(run.instance.memory()[start : start + call.count * _ARGUMENT.size]))

    def _text(self, run: Run, call: _Call) -> str:
        shown = (_shown(run, *argument) for argument in self._arguments(run, call))
        return printable(f"{self._rewriter.outline.functions[call.site.function].name}({', '.join(shown)})"[:120])

    def _folded(self, run: Run, calls: list[_Call]) -> tuple[Frame, ...]:
        left_out = max(0, len(calls) - _OUTER - _INNER)
        kept = enumerate(calls[:_OUTER] + calls[_OUTER + left_out :])
        return tuple(Frame(*call.site.place, self._text(run, call), left_out * (at == _OUTER - 1)) for at, call in kept)

    def _endless_recursion(self, run: Run, calls: list[_Call]) -> None:
        site = Counter(call.site.number for call in calls).most_common(1)[0][0]
        repeats = [place for place, call in enumerate(calls) if call.site.number == site]
        *outer, last = self._folded(run, calls[: repeats[:5][-1] + 1])
        self.frames = (*outer, Frame(last.file, last.line, last.call, len(calls) // 500 * 500))
        arguments = (self._arguments(run, calls[place]) for place in repeats[:500][-50:])
        self.cause = recursion_cause([[value for kind, value, _ in each if kind == _NUMBER] for each in arguments])
        body = [each.node["kind"] for each in self._rewriter.sites if each.function == calls[repeats[0]].site.function]
        if self.cause is Cause.MISSING_BASE_CASE and {"IfStmt", "SwitchStmt", *LOOPS}.intersection(body):
            self.cause = Cause.BASE_CASE_NOT_REACHED

    def _stuck(self, run: Run, calls: list[_Call]) -> list[_Call]:
        """In the outermost loop that is still turning."""
        for depth, call in enumerate(calls):
            site: Site | None = call.site
            turning = None
            while site:
                if site.node["kind"] in LOOPS and run.shared.last_step[site.number] > self._halfway(run):
                    turning = site
                site = site.guard
            if turning:
                return [*calls[:depth], call._replace(site=turning)]
        return calls

    def _halfway(self, run: Run) -> int:
        return int(run.shared.steps) // 2


class Steps(Watcher):
    """Notes the line and the calls in progress for the operations from `first` up to `last`."""

    def __init__(self, rewriter: Rewriter, first: int, last: int) -> None:
        super().__init__(rewriter)
        self.calls: list[CallInProgress] = []
        self.places: list[tuple[int, int]] = []
        self._first, self._last = first, last
        self._numbers: dict[int, int] = {}

    def on_operations(self, run: Run, before: int) -> None:
        run.shared.is_eager = run.sent + _BATCH >= self._first
        if count := len(range(max(before, self._first), min(run.sent, self._last))):
            self.places += [self._place(run)] * count
            if run.sent >= self._last:
                self.frames = self._folded(run, self._calls(run))
                raise Ended(Ending(Stop.DISMISSED))

    def _place(self, run: Run) -> tuple[int, int]:
        number, line = -1, 0
        for call in self._calls(run, self._numbers):
            if call.serial not in self._numbers:
                self._numbers[call.serial] = len(self.calls)
                self.calls.append(CallInProgress(number, line, call.site.place.file, self._text(run, call)))
            number, line = self._numbers[call.serial], call.site.place.line
        return number, line


class Stall(Watcher):
    """From operation `first` on, the code is followed only for long enough to see where it is stuck."""

    def __init__(self, rewriter: Rewriter, allowed: Allowance, first: int) -> None:
        super().__init__(rewriter)
        self._allowed = allowed._replace(paid_operations=0)
        self._first = first
        self._steps_before: int | None = None

    def on_operations(self, run: Run, before: int) -> None:
        run.shared.is_eager = 0 < self._first - run.sent <= _BATCH
        if run.sent >= self._first and self._steps_before is None:
            self._steps_before = run.shared.steps
            run.tank = Tank(self._allowed, _STALL_FUEL)
            run.instance.fuel = run.tank.grant

    def on_end(self, run: Run) -> None:
        if run.ending.stop is Stop.OPERATIONS:
            self.frames = self._folded(run, self._stuck(run, self._calls(run)))
        super().on_end(run)

    def _halfway(self, run: Run) -> int:
        return int(run.shared.steps + (self._steps_before or 0)) // 2


class Recursion(Watcher):
    """Notes whether the moves are really made by recursion."""

    def __init__(self, rewriter: Rewriter) -> None:
        super().__init__(rewriter)
        self.makes_the_moves = False
        self.first: Site | None = None

    def on_operations(self, run: Run, before: int) -> None:
        run.shared.is_eager = True
        functions = [call.site.function for call in self._calls(run)]
        self.makes_the_moves |= len(set(functions)) < len(functions)

    def on_end(self, run: Run) -> None:
        super().on_end(run)
        shared, sites = run.shared, self._rewriter.sites
        self.first = sites[shared.first_recursion % len(sites)] if shared.recursive_calls else None
        # Moves may be gathered first and made afterwards, which takes about one call for each. A decoy takes about n.
        self.makes_the_moves |= bool(self.first) and shared.recursive_calls >= run.sent // 3


def _shown(run: Run, kind: int, value: int, text: bytes) -> str:
    if kind == _STACK:
        return run.label(value).replace("a stack of its own", "<stack>").removeprefix("a ")
    if kind == _TEXT:
        return '"' + shorten(text.partition(b"\0")[0].decode(errors="ignore"), 19) + '"'
    return {_NUMBER: str(value), _CHARACTER: repr(chr(value % 256)), _TRUTH: str(bool(value)).lower()}.get(kind, "...")
