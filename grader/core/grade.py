"""Runs a submission's cases for marks.

A language may offer several programs for one submission. Each is a real run of the unaltered code, such as a Python
file imported, and the same file run as a program. A case runs at most once in each, and keeps the better result.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import inf

from grader.core.fuel import allowance
from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome, judged
from grader.core.program import Ending, Program
from grader.core.puzzle import Case, Limits, Rubric
from grader.core.score import earned
from grader.core.words import Code


def run_cases(programs: Sequence[Program], rubric: Rubric) -> Iterator[Outcome]:
    """The outcome of each case, in the rubric's order."""
    first, *others = (_Runner(program, number, rubric.limits) for number, program in enumerate(programs))
    for case in rubric.cases:
        best = first.run(case)
        for other in others:
            if best.code and not other.load_failure:
                best = _better(best, other.run(case), rubric)
        yield best


def _better(earlier: Outcome, later: Outcome, rubric: Rubric) -> Outcome:
    earlier_merit, later_merit = _merit(earlier, rubric), _merit(later, rubric)
    if earlier_merit != later_merit:
        return earlier if earlier_merit > later_merit else later
    # They earn the same, so only feedback is at stake. If they differ, the file's demo has added to the earlier run.
    is_same_run = (earlier.code, earlier.trace, earlier.ending.total) == (later.code, later.trace, later.ending.total)
    return earlier if is_same_run else later


def _merit(outcome: Outcome, rubric: Rubric) -> tuple[float, ...]:
    """First what it earns, and then how far it got."""
    points = earned(outcome, credit=max(rubric.credit.values(), default=0))
    if outcome.solved:
        return points, True, not outcome.code
    was_called = outcome.was_run and outcome.code not in LOAD_FAILURES
    operations_before_error = len(outcome.trace) if outcome.code is Code.EXCEPTION else inf
    return points, False, was_called, not outcome.is_skipped, bool(outcome.trace), operations_before_error


class _Runner:
    """Runs cases in one program. After two limits in a row, cases from that size up get a hundredth of their fuel."""

    def __init__(self, program: Program, number: int, limits: Limits) -> None:
        self._program = program
        self._number = number
        self._limits = limits
        self._limits_in_a_row = 0
        self._rationed_from = inf

    @cached_property
    def load_failure(self) -> Ending | None:
        return self._program.load()

    def run(self, case: Case) -> Outcome:
        if failure := self.load_failure:
            return judged(case, lambda judge: failure)._replace(program=self._number, was_run=False)
        is_rationed = case.n >= self._rationed_from
        whole = allowance(self._limits, case)
        allowed = whole.hundredth() if is_rationed else whole
        outcome = judged(case, lambda judge: self._program.run(case, judge, allowed))

        self._limits_in_a_row = self._limits_in_a_row + 1 if outcome.code in LIMITS else 0
        if self._limits_in_a_row >= 2:
            self._rationed_from = min(self._rationed_from, case.n)
        return outcome._replace(program=self._number, was_rationed=is_rationed)
