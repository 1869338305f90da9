"""Turns outcomes into points."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from grader.core import points, shortest
from grader.core.outcome import Outcome, is_right_total
from grader.core.puzzle import Case, Rubric
from grader.core.report import CaseReport, CaseStatus, Checks
from grader.core.words import Cause, Code, Requirement

_RULES_THE_GUEST_REPORTS = (Code.EMPTY_POP, Code.NOT_A_STACK_OPERATION, Code.UNKNOWN_ITEM)


def case_reports(
    rubric: Rubric, outcomes: Sequence[Outcome], missed: Collection[Requirement]
) -> tuple[CaseReport, ...]:
    credit = _credit(rubric, outcomes)
    penalty = min(100, sum(rubric.requires[requirement] for requirement in missed))
    return tuple(_case_report(outcome, credit, penalty) for outcome in outcomes)


def skipped_case(case: Case) -> CaseReport:
    if case.hidden:
        return CaseReport(None, CaseStatus.SKIPPED, 0, case.max_score, hidden=True)
    optimum, budget = _targets(case)
    return CaseReport(case.n, CaseStatus.SKIPPED, 0, case.max_score, optimal_moves=optimum, move_budget=budget)


def earned(outcome: Outcome, credit: float) -> float:
    """A case's points before any penalty. `credit` is the percentage for a whole tower on another stack."""
    case = outcome.case
    if outcome.solved:
        return case.solved_points if outcome.code else case.max_score
    if not credit or outcome.tower_elsewhere is None or not is_right_total(case, outcome.ending.total, outcome.moves):
        return 0
    target = float(case.target_moves)
    if not case.has_budget:
        with suppress(shortest.TooLarge):  # Then it is taken to be as far as the goal is.
            puzzle = case.puzzle._replace(goals=(outcome.position,))
            target = shortest.distance(puzzle, puzzle.start, shortest.SHORT_SEARCH)
    return points.scaled(case.max_score if outcome.moves <= target else case.solved_points, 100, credit)


def _credit(rubric: Rubric, outcomes: Sequence[Outcome]) -> float:
    """If some case reaches the goal, a tower elsewhere is a matter of parity."""
    has_reached_a_goal = any(outcome.solved and outcome.case.n > 0 for outcome in outcomes)
    return rubric.credit.get(Cause.PARITY if has_reached_a_goal else Cause.SWAPPED_DESTINATION, 0)


def _case_report(outcome: Outcome, credit: float, penalty: float) -> CaseReport:
    case = outcome.case
    if outcome.is_skipped:
        return skipped_case(case)
    score = points.scaled(earned(outcome, credit), 100, 100 - penalty)
    has_passed = outcome.solved and score == case.max_score and not penalty
    status = CaseStatus.PASSED if has_passed else CaseStatus.FAILED
    if case.hidden:
        return CaseReport(None, status, score, case.max_score, hidden=True)
    optimum, budget = _targets(case)
    return CaseReport(
        case.n,
        status,
        score,
        case.max_score,
        code=outcome.code or (Code.REQUIREMENT if penalty else None),
        checks=_checks(outcome),
        moves=outcome.moves,
        optimal_moves=optimum,
        move_budget=budget,
        pushes=outcome.pushes,
        pops=len(outcome.trace) - outcome.pushes,
    )


def _checks(outcome: Outcome) -> Checks:
    return Checks(
        rules=not outcome.violation and outcome.code not in _RULES_THE_GUEST_REPORTS,
        final_state=outcome.position in outcome.case.puzzle.goals if outcome.finished else None,
        optimal=not outcome.code if outcome.solved else None,
    )


def _targets(case: Case) -> tuple[int | None, int | None]:
    """The optimum and the budget, of which a case has one."""
    return (None, case.target_moves) if case.has_budget else (case.target_moves, None)
