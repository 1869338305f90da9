"""The end of a run: each exercise's feedback once, and an exit status that tells trouble from failure."""

from importlib import metadata
from pathlib import Path
from typing import Any

import pytest

from grader.platforms.pytest_plugin.cases import EXIT_STATUS, FEEDBACK


class Summary:
    def __init__(self, config: pytest.Config, projects: list[Path], remarks: list[str]) -> None:
        self._config = config
        self._remarks = [*remarks, *reminders(projects)]
        self._feedback: dict[tuple[str, str], None] = {}
        self._status = 0

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        properties: dict[str, Any] = dict(report.user_properties)
        if FEEDBACK in properties:
            self._feedback[report.nodeid.partition("::")[0], properties[FEEDBACK]] = None
        self._status = self._status or properties.get(EXIT_STATUS, 0)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._status and not hasattr(self._config, "workerinput"):
            session.exitstatus = self._status

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._config.getoption("collectonly"):
            return
        for file, text in sorted(self._feedback):
            terminalreporter.section("feedback" if len(self._feedback) == 1 else f"feedback from {file}")
            terminalreporter.write(text)
        if not self._feedback:
            terminalreporter.line("No exercise was graded in this run. For that, run plain `pytest`.", yellow=True)
        for remark in self._remarks:
            terminalreporter.line(remark, yellow=True)


def reminders(projects: list[Path]) -> list[str]:
    advice = "The installed grader is not this repository's. Run: pip install -r requirements.txt"
    return [advice] if any(map(_has_another_grader, projects)) else []


def _has_another_grader(project: Path) -> bool:
    """As after pulling an update. An instructor's own grader came from no starter, and has no `+` in its version."""
    carried = {path.name.split("-")[1] for path in project.glob("vendor/stack_grader-*.whl")}
    return bool(carried) and "+" in (installed := metadata.version("stack-grader")) and installed not in carried
