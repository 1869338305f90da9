"""Grades one submission. The score is settled before any feedback is sought, and nothing there can change it."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from grader.common.errors import GraderError
from grader.common.text import printable
from grader.core import points, score
from grader.core.fuel import submission_seconds
from grader.core.grade import run_cases
from grader.core.outcome import LOAD_FAILURES, Outcome
from grader.core.program import Place, Program
from grader.core.puzzle import Case
from grader.core.report import CaseReport, CaseStatus, Finding, Report, Severity, Status
from grader.core.words import Code, Requirement
from grader.exercise.description import hidden_note, withheld_note
from grader.exercise.languages import Language
from grader.exercise.loading import load_exercise
from grader.exercise.model import Exercise
from grader.exercise.task import set_in
from grader.languages import installed
from grader.sandbox.machine import Deadline
from grader.submission.model import Refused, Submission
from grader.submission.reading import read_submission

if TYPE_CHECKING:
    from grader.languages.inspector import Inspector

OnTrace = Callable[[Case, str], None]


class Backend(NamedTuple):
    """What runs submissions. A browser brings its own, and so do tests."""

    programs: Callable[[dict[str, str], Exercise, Deadline], Sequence[Program]] = installed.programs
    inspector: Callable[[Program, Language], "Inspector"] = installed.inspector


INSTALLED = Backend()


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
    backend: Backend = INSTALLED,
) -> Report:
    """`replay_steps` is the budget for replays. `on_trace` is given each visible case's trace."""
    if submission.refusal:
        return _refused(submission, exercise, submission.refusal)
    exercise = set_in(exercise, exercise.task.language_for(submission.files))
    try:
        with ExitStack() as cleanup:
            return _Grading(submission, exercise, backend, cleanup).report(replay_steps, on_trace)
    except Refused as refusal:
        return _refused(submission, exercise, refusal)
    except Exception as error:
        if on_trace and isinstance(error, OSError):
            raise  # The trace's file is the caller's.
        return grader_failure(submission.name, exercise, _trouble(error))


class _Grading:
    def __init__(self, submission: Submission, exercise: Exercise, backend: Backend, cleanup: ExitStack) -> None:
        self._submission = submission
        self._exercise = exercise
        self._backend = backend
        self._cleanup = cleanup
        self._deadline = Deadline(submission_seconds(exercise.rubric), "submission_seconds")
        self._programs = self._programs_of(submission.files)
        self._inspector = cache(lambda number: backend.inspector(self._programs[number], exercise.task.language))

    def report(self, replay_steps: int, on_trace: OnTrace | None) -> Report:
        exercise = self._exercise
        outcomes = list(run_cases(self._programs, exercise.rubric))
        if fault := self._exercise_fault(outcomes):
            return grader_error(self._submission.name, exercise, fault, Code.EXERCISE_ERROR)
        missed = self._missed_requirements(outcomes)
        if exercise.cases[-1].hidden:
            for program in self._programs:
                program.close()  # So that a hidden case can leave no message for a run that is shown.

        report = self._scored(outcomes, missed)
        if replay_steps or missed or any(map(self._has_something_to_say, outcomes)):
            report, outcomes = self._with_feedback(report, outcomes, missed, replay_steps)
        for outcome in outcomes:
            is_shown = not (outcome.case.hidden or outcome.is_skipped or outcome.code in LOAD_FAILURES)
            if on_trace and is_shown:
                on_trace(outcome.case, outcome.trace)
        return report

    def _programs_of(self, files: dict[str, str]) -> Sequence[Program]:
        programs = self._backend.programs(files, self._exercise, self._deadline)
        for program in programs:
            self._cleanup.callback(program.close)
        return programs

    def _inspector_of(self, outcome: Outcome) -> "Inspector":
        return self._inspector(outcome.program)

    def _exercise_fault(self, outcomes: list[Outcome]) -> str | None:
        if not any(outcome.code for outcome in outcomes):
            return None
        from grader.grading.faults import exercise_fault

        return exercise_fault(self._exercise, outcomes, self._programs_of)

    def _missed_requirements(self, outcomes: list[Outcome]) -> dict[Requirement, Place | None]:
        if not self._exercise.requires:
            return {}
        from grader.grading import requirements

        return requirements.missed(self._exercise.rubric, outcomes, self._inspector_of)

    def _scored(self, outcomes: list[Outcome], missed: dict[Requirement, Place | None]) -> Report:
        exercise = self._exercise
        visible = [outcome for outcome in outcomes if not outcome.case.hidden]
        if all(outcome.code in LOAD_FAILURES for outcome in visible) and not any(each.solved for each in outcomes):
            return _not_run(self._submission, exercise)
        cases = score.case_reports(exercise.rubric, outcomes, missed)
        has_passed = all(case.status is CaseStatus.PASSED for case in cases)
        report = _report(self._submission, exercise, Status.PASSED if has_passed else Status.FAILED, cases)
        return replace(report, stacks=exercise.labels, printed=visible[-1].ending.output.tail)

    def _with_feedback(
        self, report: Report, outcomes: list[Outcome], missed: dict[Requirement, Place | None], replay_steps: int
    ) -> tuple[Report, list[Outcome]]:
        """Each stage adds to the one before, so that if one fails the rest still stands."""
        from grader.feedback.advice import Adviser  # A plain pass needs none of it.

        adviser = Adviser(self._exercise, report, outcomes, missed, self._inspector_of, self._submission.misread)
        try:
            adviser.advise(replay_steps)
        except Exception as error:
            note = f"The score stands, but some of the feedback could not be worked out: {_trouble(error)}."
            return replace(adviser.report, notes=(*adviser.report.notes, printable(note))), adviser.outcomes
        return adviser.report, adviser.outcomes

    def _has_something_to_say(self, outcome: Outcome) -> bool:
        has_printed_too_much = outcome.ending.output.written > self._exercise.limits.output_bytes
        return bool(outcome.code or outcome.ending.skipped or has_printed_too_much)


def _report(submission: Submission, exercise: Exercise, status: Status, cases: tuple[CaseReport, ...]) -> Report:
    notes = []
    if hidden := sum(case.hidden for case in cases):
        notes.append(hidden_note(hidden))
    if exercise.withheld:
        notes.append(withheld_note(exercise.withheld))
    earned = points.total(case.score for case in cases)
    report = Report(exercise.name, submission.name, status, earned, exercise.max_score, cases=cases)
    return replace(report, notes=tuple(notes), sources=submission.files)


def _not_run(submission: Submission, exercise: Exercise) -> Report:
    return _report(submission, exercise, Status.NOT_RUN, tuple(map(score.skipped_case, exercise.cases)))


def _refused(submission: Submission, exercise: Exercise, refusal: Refused) -> Report:
    return replace(_not_run(submission, exercise), findings=(Finding(refusal.code, Severity.ERROR, refusal.message),))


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
