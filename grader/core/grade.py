"""Runs cases for marks, without spending the whole fuel of every case on code that never ends.

Code that runs into a limit at two sizes in a row gets only a brief allowance for larger ones. The sizes are counted
from 1 on the exercise's usual puzzle, whether or not they are graded, so the rule depends on the file alone: not on
which other cases there are, or on their order.
"""

from functools import partial

from grader.core.outcome import LIMITS, Outcome, judged
from grader.core.program import Program
from grader.core.puzzle import Puzzle
from grader.exercise.model import Case, Exercise

_LARGEST_TRIED = 10


class Runner:
    def __init__(self, program: Program, exercise: Exercise) -> None:
        self.first_limit: Outcome | None = None
        """The first of the two in a row, once they are known."""
        self._program = program
        self._exercise = exercise
        self._known: dict[tuple[Puzzle, int], Outcome] = {}
        self._limits_met = 0
        self._tried_up_to = 0

    def run(self, program: Program, case: Case) -> Outcome | None:
        """None if the case is skipped. Hidden cases come with a program of their own.

        The rule is looked into only where it could matter, or could save time.
        """
        briefly = self._limits_met >= 2 and self._gives_up_before(case.n)
        outcome = judged(case, partial(program.run, briefly=briefly))
        is_limit = outcome.code in LIMITS
        self._limits_met += is_limit
        if briefly and (is_limit or outcome.ending.was_long):
            return None
        if not case.hidden:
            self._known[case.puzzle, case.target_moves] = outcome
        return None if outcome.finished and outcome.ending.was_long and self._gives_up_before(case.n) else outcome

    def _gives_up_before(self, n: int) -> bool:
        while not self.first_limit and self._tried_up_to < min(n - 1, _LARGEST_TRIED):
            self._tried_up_to += 1
            before, last = self._usual(self._tried_up_to - 1), self._usual(self._tried_up_to)
            if before and last and before.code in LIMITS and last.code in LIMITS:
                self.first_limit = before
        return self.first_limit is not None and self._tried_up_to < n

    def _usual(self, n: int) -> Outcome | None:
        if not (case := n and self._exercise.usual_case(n)):
            return None
        key = case.puzzle, case.target_moves
        if key not in self._known:
            self._known[key] = judged(case, self._program.run)
        return self._known[key]
