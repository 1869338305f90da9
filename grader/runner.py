"""Runs cases in the sandbox with the judge listening, and says what each came to."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.exercise.model import Case
from grader.judge import Judge, Violation
from grader.puzzle import Position
from grader.report import Code
from grader.sandbox.messages import Ending
from grader.sandbox.session import Session, Variation

LIMITS = (Code.STEP_LIMIT, Code.MEMORY_LIMIT, Code.TIME_LIMIT)
LOAD_FAILURES = (Code.SYNTAX_ERROR, Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)


class Outcome(NamedTuple):
    case: Case
    code: Code | None
    """What is wrong, if anything."""
    ending: Ending
    violation: Violation | None
    position: Position
    moves: int
    pushes: int
    trace: str

    @property
    def solved(self) -> bool:
        """The goal was reached by legal moves, and the function returned."""
        return self.code in (None, Code.NOT_OPTIMAL, Code.EXERCISE_ERROR)

    @property
    def finished(self) -> bool:
        """The function returned and broke no rule, wherever it left the items."""
        return not self.violation and not self.ending.code


class Runner:
    """Runs a submission's cases in order. A case that is skipped has no outcome."""

    def __init__(self) -> None:
        self._skipping_from: int | None = None

    def run(self, session: Session, cases: Iterable[Case]) -> Iterator[Outcome | None]:
        isolate: bool | None = None
        limits_in_a_row = 0
        for case in cases:
            if self._skipping_from is not None and case.n >= self._skipping_from:
                yield None
                continue
            if isolate:
                session.discard_instance()
            shared = not session.is_fresh
            outcome = run_case(session, case)
            if shared and isolate is None and outcome.code and outcome.code not in LIMITS:
                # Cases share an instance for speed. What an earlier one left in a library must not fail this one.
                session.discard_instance()
                alone = run_case(session, case)
                isolate, outcome = (alone.code, alone.trace) != (outcome.code, outcome.trace), alone
            limits_in_a_row = limits_in_a_row + 1 if outcome.code in LIMITS else 0
            if limits_in_a_row == 2:
                self._skipping_from = case.n
            yield outcome


def run_case(session: Session, case: Case, variation: Variation | None = None) -> Outcome:
    judge = Judge(case.puzzle)
    ending = session.probe(case, judge, variation) if variation is not None else session.run(case, judge)
    if not ending.code:
        judge.finish()
    code = judge.violation.code if judge.violation else ending.code or _result(judge, case, session.exercise.has_budget)
    return Outcome(case, code, ending, judge.violation, judge.position, judge.moves, judge.pushes, judge.trace)


def _result(judge: Judge, case: Case, has_budget: bool) -> Code | None:
    if judge.position != case.puzzle.goal:
        return Code.WRONG_FINAL_STATE if judge.moves else Code.NO_MOVES
    if judge.moves > case.target_moves:
        return Code.NOT_OPTIMAL
    return Code.EXERCISE_ERROR if judge.moves < case.target_moves and not has_budget else None
