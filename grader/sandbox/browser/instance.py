"""Guests that take turns in the one copy of Pyodide. Each begins from its snapshot."""

from collections.abc import Callable
from typing import Protocol

from grader.core.words import Stop
from grader.sandbox.machine import CALL_FUEL, CHARACTER_FUEL, Deadline, Trap

_FUEL_PER_COUNT = 60  # Only the calls of C functions are counted. Most code spends a little more than this on each.


class Reply(Protocol):
    message: str
    trap: str


class Copy(Protocol):
    """The class Guest of guest.js."""

    count: int

    def save(self) -> object: ...
    def restore(self, state: object, memory_bytes: int) -> None: ...
    def call(self, request: str, on_message: Callable[[str], bool]) -> Reply: ...


class BrowserMachine:
    def __init__(self, copy: Copy) -> None:
        self.copy = copy
        self.snapshot = copy.save()
        self.occupant: Instance | None = None

    def prepare(self) -> bool:
        return False

    def start(self, memory_bytes: int) -> "Instance":
        return Instance(self, memory_bytes)


class Instance:
    def __init__(self, machine: BrowserMachine, memory_bytes: int) -> None:
        self._machine = machine
        self._memory_bytes = memory_bytes
        self._state = machine.snapshot

    @property
    def fuel(self) -> int:
        return self._machine.copy.count * _FUEL_PER_COUNT

    @fuel.setter
    def fuel(self, amount: int) -> None:
        self._machine.copy.count = amount // _FUEL_PER_COUNT

    def call(self, request: str, fuel: int, on_message: Callable[[str], bool], *deadlines: Deadline) -> str:
        """Nothing can look at the clock meanwhile, so the page has a watchdog."""
        self._move_in()
        self._on_message = on_message
        self._stopped_by: Exception | None = None
        self.fuel = fuel
        reply = self._machine.copy.call(request, self._receive)
        if reply.trap:
            raise self._stopped_by or Trap(Stop(reply.trap))
        return reply.message

    def close(self) -> None:
        if self._machine.occupant is self:
            self._machine.occupant = None

    def _move_in(self) -> None:
        machine = self._machine
        if machine.occupant is not self:
            if machine.occupant:
                machine.occupant._state = machine.copy.save()
            machine.copy.restore(self._state, self._memory_bytes)
            machine.occupant = self

    def _receive(self, message: str) -> bool:
        try:
            self._charge(CALL_FUEL)
            if not self._on_message(message):
                raise Trap(Stop.DISMISSED)
            self._charge(len(message) * CHARACTER_FUEL)
        except Exception as error:
            self._stopped_by = error
        return not self._stopped_by

    def _charge(self, fuel: int) -> None:
        if (left := self.fuel - fuel) < 0:
            raise Trap(Stop.FUEL)
        self.fuel = left
