"""Turns outcomes into points."""

from grader.exercise.model import Case
from grader.judging.outcome import Outcome
from grader.model.report import CaseReport, CaseStatus, Checks, Code

_RULES_THE_GUEST_REPORTS = (Code.EMPTY_POP, Code.NOT_A_STACK_OPERATION, Code.UNKNOWN_ITEM)


def case_report(case: Case, outcome: Outcome | None) -> CaseReport:
    score: float = 0
    status = CaseStatus.SKIPPED
    if outcome:
        score = case.max_score if not outcome.code else case.solved_points if outcome.solved else 0
        status = CaseStatus.PASSED if outcome.solved and score == case.max_score else CaseStatus.FAILED
    if case.hidden:
        return CaseReport(None, status, score, case.max_score, hidden=True)
    optimum, budget = (None, case.target_moves) if case.has_budget else (case.target_moves, None)
    if not outcome:
        return CaseReport(case.n, status, score, case.max_score, optimal_moves=optimum, move_budget=budget)
    checks = Checks(
        rules=not outcome.violation and outcome.code not in _RULES_THE_GUEST_REPORTS,
        final_state=outcome.solved if outcome.finished else None,
        optimal=not outcome.code if outcome.solved else None,
    )
    return CaseReport(
        case.n,
        status,
        score,
        case.max_score,
        code=outcome.code,
        checks=checks,
        moves=outcome.moves,
        optimal_moves=optimum,
        move_budget=budget,
        pushes=outcome.pushes,
        pops=len(outcome.trace) - outcome.pushes,
    )
