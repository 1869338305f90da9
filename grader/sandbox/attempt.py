"""One call of a guest: hears its messages, meters its fuel, and says how it ended."""

import gc
import json
from typing import NamedTuple, Protocol

from grader.exercise.model import Case, Limits
from grader.report import Code
from grader.sandbox.instance import Deadline, Instance, Reason, Trap
from grader.sandbox.messages import Calling, Decoder, Ending, Malformed, Observation, Statement, TopLevelFailure

MOST_WARNINGS = 10
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_SLICE_FUEL = 400_000_000  # About 20 ms.
_MOST_PAID_OPERATIONS = 2048
_SPIN_FUEL = 1_000_000_000
_SLOWEST_FUEL_PER_SECOND = 2_000_000_000

TRAP_ENDINGS = {
    Reason.FUEL: Ending(Code.STEP_LIMIT, "fuel"),
    Reason.NATIVE_STACK: Ending(Code.RECURSION_LIMIT),
    Reason.CLOCK: Ending(Code.TIME_LIMIT, "clock"),
    Reason.BLOCKED: Ending(Code.TIME_LIMIT, "blocked"),
    Reason.EXIT: Ending(Code.ABORTED, "exit"),
    Reason.CRASH: Ending(Code.ABORTED, "crash"),
}
_TOO_MANY_OPERATIONS = Ending(Code.STEP_LIMIT, "operations")
_MALFORMED = Ending(Code.ABORTED, "message")
_NOT_LISTENING = Ending(Code.ABORTED, "dismissed")


class Listener(Protocol):
    def restart(self) -> None: ...
    def feed(self, operations: str) -> bool:
        """Take the next piece of trace, and return False to stop the case."""


def extra_seconds(limits: Limits, case: Case) -> float:
    return limits.fuel_per_move * case.target_moves / _SLOWEST_FUEL_PER_SECOND


def is_abrupt(ending: Ending) -> bool:
    """Whether the guest could not go on, so that its ending may not be the whole story."""
    return ending.code is Code.MEMORY_LIMIT or any(ending is trap for trap in TRAP_ENDINGS.values())


class Allowance(NamedTuple):
    loading_fuel: int
    fuel: int
    operations: int
    seconds: float
    paid_operations: int
    """This many operations each win back some fuel, so that code which draws every move is not cut short."""


def allowance(limits: Limits, case: Case) -> Allowance:
    seconds = limits.case_seconds + extra_seconds(limits, case)
    paid_operations = min(2 * case.target_moves, _MOST_PAID_OPERATIONS)
    return Allowance(limits.fuel, limits.fuel_for(case), limits.operations_for(case), seconds, paid_operations)


class Attempt:
    def __init__(self, allowed: Allowance, decoder: Decoder, listener: Listener | None, stop_when_seen: bool) -> None:
        self.operations = 0
        self.ending: Ending | None = None
        self.spoilt_the_guest = False
        self.statement = Statement()
        self.observation: Observation | None = None
        self.warnings: list[Ending] = []
        self._allowed = allowed
        self._fuel_left = allowed.fuel
        self._decoder = decoder
        self._listener = listener
        self._stop_when_seen = stop_when_seen
        self._calling = False

    def make(self, guest: Instance, request: dict[str, object], deadline: Deadline) -> Ending:
        self._guest = guest
        self._sliced = not request["careful"]
        self._granted = min(_SLICE_FUEL, self._fuel_left) if self._sliced else self._allowed.loading_fuel
        if self._listener:
            self._listener.restart()
        try:
            if deadline.has_passed():
                raise Trap(Reason.CLOCK)
            last = guest.call(_encode(request), self._granted, self._hear, deadline, Deadline(self._allowed.seconds))
        except Trap as trap:
            self.spoilt_the_guest = True
            self._listener = None  # An abandoned guest may still be part-way through a message.
            self.ending = self.ending or TRAP_ENDINGS[trap.reason]
        else:
            self._hear(last, live=False)
        if self.ending is _MALFORMED:
            self.spoilt_the_guest = True
            gc.collect()  # An oversized message is still held by the traceback of the error that stopped it.
        return self.ending or _MALFORMED

    @property
    def had_all_its_fuel(self) -> bool:
        return self._granted == self._fuel_left

    def _hear(self, message: str, live: bool = True) -> bool:
        try:
            operations, note = self._decoder.decode(message)
        except Malformed:
            self.ending = _MALFORMED
            return False
        self.operations += len(operations)
        listening = not (operations and self._listener) or self._listener.feed(operations)
        if self.operations > self._allowed.operations:
            self.ending = _TOO_MANY_OPERATIONS
        elif isinstance(note, Ending):
            # Only the export's own result can say that the function returned.
            self.ending = _MALFORMED if live and not note.code else note
        elif not listening:
            self.ending = _NOT_LISTENING
        elif isinstance(note, TopLevelFailure) and len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(note.ending)
        elif isinstance(note, Statement):
            self.statement = note
        elif isinstance(note, Observation):
            self._observe(note, live)
        elif isinstance(note, Calling) and live and not (self._calling or self._sliced):
            self._calling = True
            self._guest.fuel = self._allowed.fuel  # Loading has had a budget of its own.
        if live and self._sliced and operations:
            self._fuel_left -= self._granted - self._guest.fuel
            self._guest.fuel = self._granted = min(_SLICE_FUEL, self._fuel_left)
        elif live and operations and self.operations <= self._allowed.paid_operations:
            won = len(operations) * self._allowed.loading_fuel // 1000
            self._guest.fuel = min(self._allowed.fuel, self._guest.fuel + won)
        return not self.ending

    def _observe(self, note: Observation, live: bool) -> None:
        if live and not (self.observation or note.last or self._sliced):
            self._guest.fuel = min(self._guest.fuel, _SPIN_FUEL)
        self.observation = note
        if note.last and self._stop_when_seen:
            self.ending = _NOT_LISTENING
