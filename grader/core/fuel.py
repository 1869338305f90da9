"""The one rule for how much work a case may do. Fuel is a count of instructions, so it is the same on every machine.

A case starts with a full tank. Each operation that a solution could need wins some fuel back, up to the brim, so code
that draws every move is never cut short, and code that has stopped moving soon is.
"""

from typing import NamedTuple

from grader.core.puzzle import Case, Limits, Rubric
from grader.core.trace import Listener
from grader.core.words import Stop

_MOST_DETOUR = 64  # Times the target. Visiting every position of ten disks takes 58.
_LARGEST_BATCH = 2**15
_SLOWEST_FUEL_PER_SECOND = 2_000_000_000
_DRAWING_SECONDS = 0.0005
_USUAL_CASES = 10


class Allowance(NamedTuple):
    fuel: int
    """The tank, when it is full."""
    fuel_per_operation: int
    paid_operations: int
    """How many operations win fuel back."""
    operations: int
    """How many there may be at all."""
    seconds: float
    """For the clock, which never gives a score."""

    @property
    def batch(self) -> int:
        """How many operations a guest may hold back. They win nothing until they are sent, so a tank must last."""
        return min(self.fuel // max(self.fuel_per_operation, 1), _LARGEST_BATCH)

    def hundredth(self) -> "Allowance":
        return self._replace(fuel=self.fuel // 100, fuel_per_operation=self.fuel_per_operation // 100)


def allowance(limits: Limits, case: Case) -> Allowance:
    """The limits are stated for n = 10. Smaller cases get less, and it is in them that an endless loop first shows."""
    needed = limits.operations_per_move * case.target_moves
    # However roundabout it is, a solution that never repeats a position is no longer than this.
    every_position = 2 * len(case.puzzle.start) ** case.n
    return Allowance(
        fuel=limits.fuel * min(case.n + 10, 20) // 20 + limits.fuel_per_move * case.target_moves,
        fuel_per_operation=limits.fuel // 1000,
        paid_operations=max(needed, min(every_position, _MOST_DETOUR * 2 * case.target_moves)),
        operations=limits.operations * max(case.n, 1) // 10 + needed,
        seconds=limits.case_seconds + _extra_seconds(limits, case),
    )


def submission_seconds(rubric: Rubric) -> float:
    limits, cases = rubric.limits, rubric.cases
    extra = sum(_extra_seconds(limits, case) for case in cases)
    return limits.submission_seconds * max(1, len(cases) / _USUAL_CASES) + extra


def _extra_seconds(limits: Limits, case: Case) -> float:
    return case.target_moves * max(limits.fuel_per_move / _SLOWEST_FUEL_PER_SECOND, _DRAWING_SECONDS)


class Meter:
    """Holds one run to its allowance, in any language, and passes its operations on to the listener."""

    def __init__(self, allowed: Allowance, listener: Listener | None, loading_fuel: int = 0) -> None:
        """`loading_fuel` pays for whatever the run must do before the case itself begins."""
        self.allowed = allowed
        self.fuel = allowed.fuel + loading_fuel
        self.spent = 0
        self.operations = 0
        self._listener = listener
        self._paid_left = allowed.paid_operations

    def read(self, fuel_left: int) -> None:
        """Note how much the guest has left of `fuel`."""
        self.spent += self.fuel - fuel_left
        self.fuel = fuel_left

    def take(self, operations: str) -> Stop | None:
        """Credit these operations to `fuel`. Returns why the run must stop, if it must."""
        paid = min(len(operations), self._paid_left)
        self._paid_left -= paid
        refilled = min(self.allowed.fuel, self.fuel + paid * self.allowed.fuel_per_operation)
        self.fuel = max(self.fuel, refilled)
        self.operations += len(operations)
        if operations and self._listener is not None and not self._listener.feed(operations):
            return Stop.DISMISSED
        return Stop.OPERATIONS if self.operations > self.allowed.operations else None

    def cut_to(self, fuel: int) -> None:
        """Leave the run no more than this, and let it win nothing back."""
        self.fuel = min(self.fuel, fuel)
        self._paid_left = 0
