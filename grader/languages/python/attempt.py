"""One call of a guest: takes its messages, and says how it ended."""

import gc
import json
from collections.abc import Callable

from grader.core.ending import Ending, Observation, Survey
from grader.core.fuel import Allowance, Tank
from grader.core.protocol import MOST_WARNINGS, Request, Stop
from grader.core.trace import Listener
from grader.languages.python.decoder import Calling, Compiled, Malformed, PassedOver, Statement
from grader.sandbox.machine import Deadline, Guest, Trap

_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_STALL_FUEL = 600_000_000


class Attempt:
    def __init__(
        self,
        allowed: Allowance,
        decode: Callable[[str], tuple[str, object]],
        listener: Listener | None,
        stop_when_seen: bool,
    ) -> None:
        self.operations = self.fuel_spent = 0
        self.trapped = False
        """Then the guest cannot be used again, and what it had not yet sent is lost."""
        self.statement = Statement()
        self.observation = Observation()
        self.survey = Survey()
        self.warnings: list[Ending] = []
        self._ending: Ending | None = None
        self._allowed = allowed
        self._decode = decode
        self._listener = listener
        self._stop_when_seen = stop_when_seen

    def make(self, guest: Guest, request: Request, deadline: Deadline) -> Ending:
        allowed = self._allowed
        self._guest = guest
        # Loading has fuel of its own. A quick try says only when compiling is over, so that it is the same when warm.
        is_watched = "watch" in request
        self._awaited = Calling if is_watched else Compiled if "files" in request else None
        self._own_tank = Tank(allowed, allowed.fuel, None if is_watched else allowed.brief_fuel)
        self.tank = Tank(allowed, allowed.loading_fuel) if self._awaited else self._own_tank
        if self._listener:
            self._listener.restart()
        deadline.check()
        try:
            own_deadline = Deadline(allowed.seconds, "case_seconds")
            self._take(guest.call(_encode(request), self.tank.grant, self._on_message, deadline, own_deadline))
            self.fuel_spent += self.tank.grant - guest.fuel
        except Trap as trap:
            self.trapped = True
            self.fuel_spent += min(self.tank.grant, allowed.brief_fuel)
            return self._ending or Ending(trap.stop)
        finally:
            self._listener = None  # An abandoned guest may still be part-way through a message.
            if self._ending == Ending(Stop.FORGERY):
                gc.collect()  # An oversized message is still held by the traceback of the error that stopped it.
        return self._ending or Ending(Stop.FORGERY)

    def _on_message(self, message: str) -> bool:
        before = self.operations
        note = self._take(message)
        if self._ending and self._ending.stop is Stop.RETURNED:
            self._ending = Ending(Stop.FORGERY)  # Only the call's own result can say that.
        self._meter(note, self.operations - before)
        return not self._ending

    def _take(self, message: str) -> object:
        try:
            operations, note = self._decode(message)
        except Malformed:
            self._ending = Ending(Stop.FORGERY)
            return None
        self.operations += len(operations)
        is_wanted = not (operations and self._listener) or self._listener.feed(operations)
        if self.operations > self._allowed.operations:
            self._ending = Ending(Stop.OPERATIONS)
        elif isinstance(note, Ending):
            self._ending = note
        elif isinstance(note, PassedOver) and len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(note.ending)
        elif isinstance(note, Survey):
            self.survey = note
        elif isinstance(note, Statement):
            self.statement = note
        elif isinstance(note, Observation):
            self.observation = note
            is_wanted &= not (note.is_final and self._stop_when_seen)
        if not (is_wanted or self._ending):
            self._ending = Ending(Stop.DISMISSED)
        return note

    def _meter(self, note: object, operations: int) -> None:
        if type(note) is self._awaited or operations:
            self.fuel_spent += self.tank.grant - self._guest.fuel
        if type(note) is self._awaited:
            self._awaited, self.tank = None, self._own_tank
            self._guest.fuel = self.tank.grant
        elif isinstance(note, Observation) and not note.is_final:
            # The code is known to be stuck, and is followed only for long enough to see where.
            self.tank = Tank(self._allowed._replace(paid_operations=0), min(self._guest.fuel, _STALL_FUEL))
            self._guest.fuel = self.tank.grant
        elif operations:
            self._guest.fuel = self.tank.settle(self._guest.fuel, operations)
