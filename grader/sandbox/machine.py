"""What a language needs of whatever runs its guest."""

import time
from collections.abc import Callable
from typing import Protocol

from grader.common.errors import GraderError
from grader.core.words import Stop

# A call to the host takes as long as this much guest code, and a loop of them must run out of fuel as soon.
CALL_FUEL = 200_000
CHARACTER_FUEL = 200
SLOWEST_MACHINE = 20  # A process that waits this many times its allowance is starved, or has hung.


class Trap(Exception):
    """The guest was stopped, and cannot run again."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


class Deadline:
    """Protects the class from code that is slow for its fuel. It varies with the machine, so it never gives a score."""

    def __init__(self, seconds: float, setting: str) -> None:
        self._seconds = seconds
        self._setting = setting
        self.restart()

    def restart(self) -> None:
        self._wall, self._processor = time.monotonic(), time.process_time()

    def check(self) -> None:
        """Only the time in which this process was really running counts."""
        waited = time.monotonic() - self._wall
        if min(waited, time.process_time() - self._processor) >= self._seconds:
            raise GraderError(
                f"the code still had fuel after {self._seconds:.0f} s, when the clock stopped it. "
                f"If it is meant to take that long, raise the exercise's limits.{self._setting}"
            )
        if waited > self._seconds * SLOWEST_MACHINE:
            raise GraderError("the machine is too busy to grade on")


class Guest(Protocol):
    fuel: int
    """What is left. Set it only from `on_message`, and do not read it after a trap."""

    def call(self, request: str, fuel: int, on_message: Callable[[str], bool], *deadlines: Deadline) -> str:
        """Run a request and return its last message, or raise a Trap. `on_message` returns False to stop it."""

    def close(self) -> None: ...


class Machine(Protocol):
    def prepare(self) -> bool:
        """Do whatever is slow the first time. True if there was any."""

    def start(self, memory_bytes: int) -> Guest: ...
