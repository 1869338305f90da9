"""The one rule for how much work a case may do, in every kind of run.

A case starts with a full tank. Each operation that a solution could need wins some fuel back, up to the brim, so code
that draws every move is never cut short, and code that has stopped moving soon is.
"""

from typing import NamedTuple

from grader.exercise.model import Case, Exercise, Limits

BRIEF_FUEL = 150_000_000  # Under 10 ms. It decides which cases may be skipped, so changing it can change a score.
_PLAIN_MOVE_FUEL = 50_000  # Code that returns its moves makes them all before any is heard.
_BRIEF_OPERATIONS = 4096
_TRIAL_OPERATIONS = 10_000
_TRIAL_STEPS_PER_MOVE = 300
_SLOWEST_FUEL_PER_SECOND = 2_000_000_000
_MOST_DETOUR = 64  # Times the target. Visiting every position of ten disks takes 58.
_DRAWING_SECONDS = 0.0005
_USUAL_CASES = 10


class Allowance(NamedTuple):
    loading_fuel: int
    fuel: int
    fuel_per_operation: int
    paid_operations: int
    operations: int
    brief_fuel: int
    brief_operations: int
    seconds: float


def allowance(limits: Limits, case: Case) -> Allowance:
    """The limits are stated for n = 10. Smaller cases get less, and it is in them that an endless loop first shows."""
    needed = limits.operations_per_move * case.target_moves
    # However roundabout it is, a solution that never repeats a position is no longer than this.
    every_position = 2 * len(case.puzzle.start) ** case.n
    return Allowance(
        loading_fuel=limits.fuel,
        fuel=limits.fuel * min(case.n + 10, 20) // 20 + limits.fuel_per_move * case.target_moves,
        fuel_per_operation=limits.fuel // 1000,
        paid_operations=max(needed, min(every_position, _MOST_DETOUR * 2 * case.target_moves)),
        operations=limits.operations * max(case.n, 1) // 10 + needed,
        brief_fuel=BRIEF_FUEL + _PLAIN_MOVE_FUEL * case.target_moves,
        brief_operations=_BRIEF_OPERATIONS + needed,
        seconds=limits.case_seconds + _extra_seconds(limits, case),
    )


def brief_allowance(limits: Limits, case: Case) -> Allowance:
    allowed = allowance(limits, case)
    return allowed._replace(operations=min(allowed.operations, allowed.brief_operations))


def trial_allowance(limits: Limits, case: Case) -> Allowance:
    """For a changed program, which can easily be endless."""
    brief = limits._replace(fuel=BRIEF_FUEL, operations=_TRIAL_OPERATIONS)
    return allowance(brief, case)._replace(loading_fuel=limits.fuel)


def trial_steps(case: Case) -> int:
    """For a run that only has to show whether the code works. Each language's guest counts its own kind of step."""
    return _TRIAL_STEPS_PER_MOVE * (case.target_moves + 3)


def submission_seconds(exercise: Exercise) -> float:
    limits, cases = exercise.limits, exercise.cases
    extra = sum(_extra_seconds(limits, case) for case in cases)
    return limits.submission_seconds * max(1, len(cases) / _USUAL_CASES) + extra


def _extra_seconds(limits: Limits, case: Case) -> float:
    return case.target_moves * max(limits.fuel_per_move / _SLOWEST_FUEL_PER_SECOND, _DRAWING_SECONDS)


class Tank:
    """A guest is granted the fuel in the tank, or at most `portion` of it between two pieces of trace."""

    def __init__(self, allowed: Allowance, level: int, portion: int | None = None) -> None:
        self._allowed = allowed
        self._level = level
        self._portion = portion
        self._paid_left = allowed.paid_operations

    @property
    def grant(self) -> int:
        return min(self._level, self._portion or self._level)

    @property
    def is_all_granted(self) -> bool:
        return self.grant == self._level

    def settle(self, unspent: int, operations: int) -> int:
        """Take back what is left of the last grant, credit these operations, and return the next grant."""
        paid = min(operations, self._paid_left)
        self._paid_left -= paid
        level = self._level - self.grant + unspent
        self._level = max(level, min(self._allowed.fuel, level + paid * self._allowed.fuel_per_operation))
        return self.grant
