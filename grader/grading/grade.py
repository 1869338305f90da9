"""Grades one submission. The score is settled before any feedback is sought, and nothing there can change it."""

import os
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core import points
from grader.core.ending import Miss
from grader.core.fuel import submission_seconds
from grader.core.grade import Runner
from grader.core.outcome import LOAD_FAILURES, Outcome
from grader.core.program import Language, Program
from grader.core.protocol import LanguageName, Stop
from grader.core.report import CaseStatus, Code, Finding, Report, Severity, Status
from grader.core.score import Terms, case_report
from grader.exercise import languages
from grader.exercise.description import hidden_note, withheld_note
from grader.exercise.loading import load_exercise
from grader.exercise.model import Case, Exercise
from grader.feedback import explain, investigate, replays, waste, wording
from grader.grading import terms
from grader.sandbox.machine import Deadline
from grader.submission.model import Refused, Submission
from grader.submission.reading import read_submission

OnTrace = Callable[[Case, str], None]


def check(path: str | os.PathLike[str], exercise: Exercise | str | os.PathLike[str] = "hanoi") -> Report:
    """Grade a file or a folder. A bad path or exercise raises UsageError; everything else comes back as a report."""
    if not isinstance(exercise, Exercise):
        exercise = load_exercise(exercise)
    return grade(read_submission(Path(path), exercise), exercise)


def grade(
    submission: Submission,
    exercise: Exercise,
    *,
    replay_steps: int = 0,
    on_trace: OnTrace | None = None,
    language: Language | None = None,
) -> Report:
    """`replay_steps` is the budget for replays. `on_trace` is given each visible case's trace as the case ends."""
    if submission.refusal:
        return _refused(submission, exercise, submission.refusal)
    name = languages.implied(exercise, submission.files)
    exercise, language = languages.set_in(exercise, name), language or _installed(name)
    deadline = Deadline(submission_seconds(exercise), "submission_seconds")
    try:
        with closing(language(submission.files, exercise, deadline)) as program:
            runner = Runner(program, exercise)
            outcomes = _run_visible(runner, program, exercise, on_trace)
            if all(outcome and outcome.code in LOAD_FAILURES for outcome in outcomes):
                return _with_feedback(_scored(submission, exercise, None), program, exercise, outcomes, runner, [], 0)
            if hidden := exercise.cases[len(outcomes) :]:
                program.close()
                # Nothing from this one is ever shown, so a hidden case has no way to leave a message.
                with closing(language(submission.files, exercise, deadline)) as unseen:
                    outcomes += [runner.run(unseen, case) for case in hidden]
            ran = list(filter(None, outcomes))
            if fault := _exercise_fault(exercise, ran):
                return grader_error(submission.name, exercise, fault, Code.EXERCISE_ERROR)
            missed = terms.missed_requirements(program, exercise, ran)
            report = _scored(submission, exercise, outcomes, terms.terms(program, exercise, ran, missed))
            return _with_feedback(report, program, exercise, outcomes, runner, missed, replay_steps)
    except Refused as refusal:
        return _refused(submission, exercise, refusal)
    except Exception as error:
        if on_trace and isinstance(error, OSError):
            raise  # The trace's file is the caller's.
        return grader_failure(submission.name, exercise, _trouble(error))


def _installed(name: LanguageName) -> Language:
    from grader.languages import installed  # A browser has no wasmtime, and brings a language of its own.

    return installed.language(name)


def _refused(submission: Submission, exercise: Exercise, refusal: Refused) -> Report:
    finding = Finding(refusal.code, Severity.ERROR, refusal.message)
    return replace(_scored(submission, exercise, None), findings=(finding,))


def grader_failure(name: str, exercise: Exercise, why: str) -> Report:
    return grader_error(name, exercise, f"The grader failed: {why}.")


def grader_error(name: str, exercise: Exercise, message: str, code: Code = Code.GRADER_ERROR) -> Report:
    finding = Finding(code, Severity.ERROR, printable(message))
    return Report(exercise.name, name, Status.GRADER_ERROR, None, exercise.max_score, (finding,))


def _trouble(error: Exception) -> str:
    if isinstance(error, GraderError | MemoryError):
        return str(error) or "the machine is out of memory"
    if os.environ.get("GRADER_DEBUG"):
        raise error
    return f"internal error, {type(error).__name__}: {error} (set GRADER_DEBUG=1 to see where)"


def _run_visible(
    runner: Runner, program: Program, exercise: Exercise, on_trace: OnTrace | None
) -> list[Outcome | None]:
    """Only the first, if the code cannot be loaded."""
    outcomes: list[Outcome | None] = []
    for case in (case for case in exercise.cases if not case.hidden):
        outcomes.append(outcome := runner.run(program, case))
        if outcome and len(outcomes) == 1 and outcome.code in LOAD_FAILURES and not outcome.ending.was_started:
            break
        if outcome and on_trace and outcome.code not in LOAD_FAILURES:
            on_trace(case, outcome.trace)
    return outcomes


def _exercise_fault(exercise: Exercise, outcomes: list[Outcome]) -> str | None:
    """The course's own code failed; or a solution beat the stated optimum, or missed one that nothing can reach."""
    for outcome in outcomes:
        if outcome.ending.stop is Stop.COURSE_FAULT and not outcome.violation:
            return wording.course_fault(outcome)
        if outcome.code is Code.EXERCISE_ERROR:
            return wording.wrong_optimum(exercise, outcome, outcome.moves)
        fewest = waste.true_optimum(outcome.case.puzzle) if outcome.code is Code.NOT_OPTIMAL else None
        if fewest and fewest > outcome.case.target_moves:
            return wording.wrong_optimum(exercise, outcome, fewest)
    return None


def _scored(
    submission: Submission, exercise: Exercise, outcomes: list[Outcome | None] | None, terms: Terms | None = None
) -> Report:
    """There are no outcomes for code that could not be run."""
    cases = tuple(case_report(*pair, terms or Terms()) for pair in zip_longest(exercise.cases, outcomes or ()))
    has_passed = all(case.status is CaseStatus.PASSED for case in cases)
    hidden, skipped = sum(case.hidden for case in cases), (outcomes or []).count(None)
    notes = (wording.skipped_note(skipped),) * bool(skipped) + (hidden_note(hidden),) * bool(hidden)
    return Report(
        exercise.name,
        submission.name,
        Status.NOT_RUN if not outcomes else Status.PASSED if has_passed else Status.FAILED,
        points.total(case.score for case in cases),
        exercise.max_score,
        cases=cases,
        notes=(*notes, withheld_note(exercise.withheld)) if exercise.withheld else notes,
        stacks=exercise.labels if outcomes else (),
        sources=submission.files,
    )


def _with_feedback(
    report: Report,
    program: Program,
    exercise: Exercise,
    outcomes: list[Outcome | None],
    runner: Runner,
    missed: list[Miss],
    steps: int,
) -> Report:
    """Each stage adds to the one before, so that if one fails the rest still stands."""
    pairs = zip(exercise.cases, outcomes, strict=False)
    visible = {place: outcome for place, (case, outcome) in enumerate(pairs) if outcome and not case.hidden}
    shown = list(visible.values())
    if runner.first_limit and len(shown) < sum(not case.hidden for case in exercise.cases):
        shown += [runner.first_limit] * all(outcome.solved for outcome in shown)  # Else nothing says why.
    all_solved = all(outcome and outcome.solved for outcome in outcomes)
    try:
        problems = investigate.problems(shown)
        try:
            problems = investigate.investigated(program, exercise, shown, problems)
        finally:
            report = explain.explained(report, exercise, shown, problems, program.warnings, missed, all_solved)
        return replace(report, replays=replays.record(program, exercise, visible, problems, steps)) if steps else report
    except Exception as error:
        return replace(report, notes=(*report.notes, printable(wording.feedback_failed(_trouble(error)))))
