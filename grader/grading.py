"""One submission from start to finish: run, judge, explain, score."""

import os
from collections.abc import Callable
from pathlib import Path

from grader import points
from grader.errors import GraderError
from grader.exercise.loading import load_exercise
from grader.exercise.model import Case, Exercise
from grader.feedback import findings, replays, waste, wording
from grader.report import CaseReport, CaseStatus, Checks, Code, Finding, Report, Severity, Status
from grader.runner import LOAD_FAILURES, Outcome, Runner
from grader.sandbox.session import Session, submission_deadline
from grader.submission.model import Submission
from grader.submission.reading import read_submission
from grader.text import printable

_RULES_THE_GUEST_REPORTS = (Code.EMPTY_POP, Code.NOT_A_STACK_OPERATION, Code.UNKNOWN_ITEM)

OnTrace = Callable[[Case, str], None]


def check(path: str | os.PathLike[str], exercise: Exercise | str | os.PathLike[str] = "hanoi") -> Report:
    """Grade a file or a folder. A bad path or exercise raises UsageError; everything else comes back as a report."""
    if not isinstance(exercise, Exercise):
        exercise = load_exercise(exercise)
    return grade(read_submission(Path(path), exercise.limits), exercise)


def grade(
    submission: Submission, exercise: Exercise, *, replay_steps: int = 0, on_trace: OnTrace | None = None
) -> Report:
    """`replay_steps` is the budget for replays. `on_trace` is given each visible case's trace as the case ends."""
    if refusal := submission.refusal:
        return _not_run(submission, exercise, [Finding(refusal.code, Severity.ERROR, refusal.message)])
    try:
        with Session(submission.files, exercise, submission_deadline(exercise)) as session:
            return _grade(submission, session, replay_steps, on_trace)
    except GraderError as error:
        return grader_failure(submission.name, exercise, str(error))
    except MemoryError:
        return grader_failure(submission.name, exercise, "the machine is out of memory")


def grader_failure(name: str, exercise: Exercise, why: str) -> Report:
    return grader_error(name, exercise, f"The grader failed: {why}.")


def grader_error(name: str, exercise: Exercise, message: str, code: Code = Code.GRADER_ERROR) -> Report:
    finding = Finding(code, Severity.ERROR, printable(message))
    return Report(exercise.name, name, Status.GRADER_ERROR, None, exercise.max_score, (finding,))


def _grade(submission: Submission, session: Session, replay_steps: int, on_trace: OnTrace | None) -> Report:
    exercise = session.exercise
    runner = Runner()
    outcomes: list[Outcome | None] = []
    for outcome in runner.run(session, (case for case in exercise.cases if not case.hidden)):
        if outcome and not outcomes and outcome.code in LOAD_FAILURES:
            (explanation,) = findings.explain(session, [outcome])
            return _not_run(submission, exercise, [explanation.finding, *findings.warnings(session, [outcome])])
        if outcome and on_trace:
            on_trace(outcome.case, outcome.trace)
        outcomes.append(outcome)
    visible = list(filter(None, outcomes))
    if hidden_cases := [case for case in exercise.cases if case.hidden]:
        session.discard_instance()
        # Nothing from this session is ever shown, so a hidden case has no way to leave a message.
        with Session(submission.files, exercise, session.deadline) as unseen:
            outcomes += runner.run(unseen, hidden_cases)
    if fault := _exercise_fault(exercise, list(filter(None, outcomes))):
        return grader_error(submission.name, exercise, fault, Code.EXERCISE_ERROR)

    cases = tuple(_case_report(exercise, *pair) for pair in zip(exercise.cases, outcomes, strict=True))
    explanations = findings.explain(session, visible)
    found = [each.finding for each in explanations]
    if failed := sum(case.hidden and case.status is CaseStatus.FAILED for case in cases):
        # A long solution is the headline only if every case is solved, the hidden ones too.
        all_solved = all(outcome and outcome.solved for outcome in outcomes)
        place = len(found) if all_solved else sum(not each.outcome.solved for each in explanations)
        found.insert(place, findings.hidden_failures(exercise, failed))
    found += findings.warnings(session, visible)
    return Report(
        exercise.name,
        submission.name,
        Status.PASSED if all(case.status is CaseStatus.PASSED for case in cases) else Status.FAILED,
        points.total(case.score for case in cases),
        exercise.max_score,
        tuple(sorted(found, key=lambda finding: finding.severity is Severity.WARNING)),
        cases,
        notes=_notes(len(hidden_cases), outcomes.count(None)),
        printed=explanations[0].printed if explanations else visible[-1].ending.output.tail,
        stacks=exercise.stacks,
        sources=submission.files,
        replays=replays.record(session, visible, explanations, replay_steps) if replay_steps else (),
    )


def _not_run(submission: Submission, exercise: Exercise, found: list[Finding]) -> Report:
    cases = tuple(_case_report(exercise, case, None) for case in exercise.cases)
    notes = _notes(sum(case.hidden for case in cases), 0)
    return Report(
        exercise.name,
        submission.name,
        Status.NOT_RUN,
        0,
        exercise.max_score,
        tuple(found),
        cases,
        notes,
        sources=submission.files,
    )


def _notes(hidden: int, skipped: int) -> tuple[str, ...]:
    return (wording.skipped_note(skipped),) * bool(skipped) + (wording.hidden_note(hidden),) * bool(hidden)


def _exercise_fault(exercise: Exercise, outcomes: list[Outcome]) -> str | None:
    """A solution beat the stated optimum, or is about to lose marks for missing one that nothing can reach."""
    for outcome in outcomes:
        if outcome.code is Code.EXERCISE_ERROR:
            return wording.wrong_optimum(exercise, outcome, outcome.moves)
        fewest = waste.true_optimum(outcome.case.puzzle) if outcome.code is Code.NOT_OPTIMAL else None
        if fewest and fewest > outcome.case.target_moves:
            return wording.wrong_optimum(exercise, outcome, fewest)
    return None


def _case_report(exercise: Exercise, case: Case, outcome: Outcome | None) -> CaseReport:
    score: float = 0
    status = CaseStatus.SKIPPED
    if outcome:
        score = case.max_score if not outcome.code else case.solved_points if outcome.solved else 0
        status = CaseStatus.PASSED if outcome.solved and score == case.max_score else CaseStatus.FAILED
    if case.hidden:
        return CaseReport(None, status, score, case.max_score, hidden=True)
    optimum, budget = (None, case.target_moves) if exercise.has_budget else (case.target_moves, None)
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
