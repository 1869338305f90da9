"""The tests themselves. The submission is graded once, in the sandbox, when the first of them runs."""

from collections.abc import Iterator
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.common.errors import UsageError
from grader.exercise.loading import load_exercise
from grader.grading.grade import check
from grader.model.report import CaseStatus, Report, Status
from grader.render import labels, render

_FEEDBACK = "grader_feedback"


class Grading:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        project = config.inipath.parent if config.inipath else config.rootpath
        self._submission = project / config.getini("grader_submission")
        try:
            self.exercise = load_exercise(project / config.getini("grader_exercise"))
        except UsageError as error:
            raise pytest.UsageError(f"grader_exercise: {error}") from None

    @cached_property
    def report(self) -> Report:
        captures = self._config.pluginmanager.get_plugin("capturemanager")
        with captures.global_and_fixture_disabled() if captures else nullcontext():  # To show a first build's progress.
            try:
                return check(self._submission, self.exercise)
            except UsageError as error:
                pytest.exit(f"grader_submission: {error}", pytest.ExitCode.USAGE_ERROR)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        if file_path.name == self.exercise.files[0].name and file_path.samefile(self.exercise.files[0]):
            return ExerciseFile.from_parent(parent, path=file_path, grading=self)
        return None

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        # It travels with the tests' reports, and so gets here from another process too.
        reports = (report for group in terminalreporter.stats.values() for report in group)
        texts = (text for each in reports for name, text in getattr(each, "user_properties", ()) if name == _FEEDBACK)
        if feedback := next(texts, None):
            terminalreporter.section("feedback")
            terminalreporter.write(feedback)


class ExerciseFile(pytest.File):
    def __init__(self, *, grading: Grading, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.grading = grading
        self.has_given_feedback = False

    def collect(self) -> Iterator[pytest.Item]:
        names = labels.case_names([None if case.hidden else case.n for case in self.grading.exercise.cases])
        for number, name in enumerate(names):
            yield CaseTest.from_parent(
                self, name=name.replace(" = ", "=").replace(", ", "-").replace(" ", "-"), number=number
            )


class CaseTest(pytest.Item):
    parent: ExerciseFile

    def __init__(self, *, number: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._number = number

    def runtest(self) -> None:
        report = self.parent.grading.report
        if report.status is Status.GRADER_ERROR:
            pytest.exit(report.findings[0].message, pytest.ExitCode.INTERNAL_ERROR)
        if not self.parent.has_given_feedback:
            self.parent.has_given_feedback = True
            self.user_properties.append((_FEEDBACK, render(report, "text")))
        case = report.cases[self._number]
        if case.status is not CaseStatus.PASSED:
            pytest.fail("not-run" if report.status is Status.NOT_RUN else labels.summary(case), pytrace=False)

    def reportinfo(self) -> tuple[Path, None, str]:
        return self.path, None, f"{self.parent.grading.exercise.name}: {self.name}"
