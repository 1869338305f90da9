"""The tests themselves. A submission is graded once, in the sandbox, when the first of its tests runs.

What the summary needs travels with the tests' reports, and so gets there from another process too.
"""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.common.errors import UsageError
from grader.core.report import CaseStatus, Report, Status
from grader.exercise.model import Exercise
from grader.formats import labels, render
from grader.grading.grade import grade
from grader.platforms.layout import Assignment
from grader.submission.reading import read_for_self_check

FEEDBACK, EXIT_STATUS = "grader_feedback", "grader_exit_status"


class ExerciseFile(pytest.File):
    def __init__(self, *, assignment: Assignment, exercise: Exercise, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.assignment = assignment
        self.exercise = exercise
        self.has_spoken = False

    def collect(self) -> Iterator[pytest.Item]:
        names = labels.case_names([None if case.hidden else case.n for case in self.exercise.cases])
        for number, name in enumerate(names):
            yield CaseTest.from_parent(
                self, name=name.replace(" = ", "=").replace(", ", "-").replace(" ", "-"), number=number
            )

    @cached_property
    def outcome(self) -> Report | tuple[str, pytest.ExitCode]:
        """The report, or else why there is no grade."""
        captures = self.config.pluginmanager.get_plugin("capturemanager")
        with captures.global_and_fixture_disabled() if captures else nullcontext():  # To show a first build's progress.
            try:
                report = grade(read_for_self_check(self.assignment.submission, self.exercise), self.exercise)
            except UsageError as error:
                return f"grader_submission: {error}", pytest.ExitCode.USAGE_ERROR
        if report.status is Status.GRADER_ERROR:
            return report.findings[0].message, pytest.ExitCode.INTERNAL_ERROR
        return report


class CaseTest(pytest.Item):
    parent: ExerciseFile

    def __init__(self, *, number: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._number = number

    def setup(self) -> None:
        """Trouble is an error of the set-up, and not a failed case. `pytest.exit` would bring an xdist worker down."""
        outcome, is_first = self.parent.outcome, not self.parent.has_spoken
        self.parent.has_spoken = True
        if isinstance(outcome, Report):
            self.user_properties += [(FEEDBACK, render(outcome, "text"))] if is_first else []
        elif is_first:
            why, status = outcome
            self.user_properties += [(FEEDBACK, f"{self.parent.exercise.name} was not graded. {why}\n")]
            self.user_properties += [(EXIT_STATUS, int(status))]
            pytest.fail(why, pytrace=False)
        else:
            pytest.skip("not graded")

    def runtest(self) -> None:
        report = self.parent.outcome
        assert isinstance(report, Report)
        case = report.cases[self._number]
        if case.status is not CaseStatus.PASSED:
            pytest.fail("not-run" if report.status is Status.NOT_RUN else labels.summary(case), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.parent.exercise.name}: {self.name}"
