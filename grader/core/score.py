"""Turns outcomes into points."""

from contextlib import suppress
from typing import NamedTuple

from grader.core import points, shortest
from grader.core.outcome import Outcome
from grader.core.report import CaseReport, CaseStatus, Checks, Code
from grader.exercise.model import Case

_RULES_THE_GUEST_REPORTS = (Code.EMPTY_POP, Code.NOT_A_STACK_OPERATION, Code.UNKNOWN_ITEM)
_MOST_POSITIONS = 20_000


class Terms(NamedTuple):
    """Percentages that hold for all of one submission's cases."""

    credit: float = 0
    """For a whole tower on another stack."""
    penalty: float = 0
    """For missed requirements."""


def case_report(case: Case, outcome: Outcome | None, terms: Terms) -> CaseReport:
    score: float = 0
    status, code = CaseStatus.SKIPPED, outcome and outcome.code
    if outcome:
        score = points.scaled(_earned(case, outcome, terms.credit), 100, 100 - terms.penalty)
        has_passed = outcome.solved and score == case.max_score and not terms.penalty
        status = CaseStatus.PASSED if has_passed else CaseStatus.FAILED
        code = outcome.code or (Code.REQUIREMENT if terms.penalty else None)
    if case.hidden:
        return CaseReport(None, status, score, case.max_score, hidden=True)
    optimum, budget = (None, case.target_moves) if case.has_budget else (case.target_moves, None)
    if not outcome:
        return CaseReport(case.n, status, score, case.max_score, optimal_moves=optimum, move_budget=budget)
    checks = Checks(
        rules=not outcome.violation and outcome.code not in _RULES_THE_GUEST_REPORTS,
        final_state=outcome.position in case.puzzle.goals if outcome.finished else None,
        optimal=not outcome.code if outcome.solved else None,
    )
    return CaseReport(
        case.n,
        status,
        score,
        case.max_score,
        code=code or None,
        checks=checks,
        moves=outcome.moves,
        optimal_moves=optimum,
        move_budget=budget,
        pushes=outcome.pushes,
        pops=len(outcome.trace) - outcome.pushes,
    )


def _earned(case: Case, outcome: Outcome, credit: float) -> float:
    if outcome.solved:
        return case.solved_points if outcome.code else case.max_score
    if not credit or outcome.tower_elsewhere is None or not has_right_total(outcome):
        return 0
    puzzle, target = case.puzzle, float(case.target_moves)
    if not case.has_budget:
        with suppress(shortest.TooLarge):  # Then it is taken to be as far as the goal is.
            target = shortest.distance(puzzle._replace(goals=(outcome.position,)), puzzle.start, _MOST_POSITIONS)
    return points.scaled(case.max_score if outcome.moves <= target else case.solved_points, 100, credit)


def has_right_total(outcome: Outcome) -> bool:
    return not outcome.case.wants_total or outcome.ending.total == outcome.moves
