"""Decides which exercises a run grades, and sees that they are collected whatever paths pytest itself looks in."""

import os
from fnmatch import fnmatch
from pathlib import Path

import pytest

from grader.common.errors import UsageError
from grader.exercise.loading import load_exercise
from grader.platforms import layout
from grader.platforms.layout import Assignment
from grader.platforms.pytest_plugin import is_ignored
from grader.platforms.pytest_plugin.cases import ExerciseFile
from grader.platforms.pytest_plugin.summary import Summary, reminders
from grader.submission.tree import is_source


def register(config: pytest.Config, starters: list[Path]) -> None:
    try:
        projects = {root: layout.assignments(root) for root in starters}
        if exercises := config.getini("grader_exercise"):
            root = (config.inipath.parent if config.inipath else config.rootpath).resolve()
            projects[root] = layout.paired(root, exercises, config.getini("grader_submission"))
        collector = Collector(config, projects)
    except UsageError as error:
        raise pytest.UsageError(f"grader_exercise: {error}", *reminders(starters)) from None
    config.pluginmanager.register(collector)
    config.pluginmanager.register(Summary(config, list(projects), collector.remarks))


class Collector:
    def __init__(self, config: pytest.Config, projects: dict[Path, list[Assignment]]) -> None:
        self._config = config
        self._projects = projects
        chosen: list[Assignment] = []
        self._wanted: list[Assignment] = []
        named: dict[str, Path] = {}
        # The current folder stands for `testpaths` too, so that they cannot leave an exercise out.
        # This is a copy: pytest's own list is `config.args` too, which is changed below.
        for argument in [*map(str, config.getoption("file_or_dir") or ["."])]:
            path, has_test, _ = argument.partition("::")
            target = Path(os.path.realpath(path))
            meant = [each for each in self._meant_by(target) if not is_ignored(config, each.exercise, target)]
            chosen += meant
            self._wanted += [] if has_test else meant
            if meant and target.is_file() and is_source(target.name):
                # pytest would import it as a file of tests, and so run it outside the sandbox.
                config.args[:] = [each for each in config.args if each != argument] + [str(meant[0].exercise)]
                named[path] = target
        self._exercises = {each: load_exercise(each.exercise) for each in chosen}
        answers = {each.submission for each in chosen}
        answers |= {each.submission / self._exercises[each].task.file for each in chosen}
        self.remarks = [
            f"pytest grades an exercise's usual files, whichever is named. For this one alone: grader check {path}"
            for path, target in named.items()
            if target not in answers
        ]

    def _meant_by(self, target: Path) -> list[Assignment]:
        every = [each for assignments in self._projects.values() for each in assignments]
        if target.is_file() and (named := [each for each in every if target == each.exercise.resolve()]):
            return named
        patterns = [*self._config.getini("python_files"), "conftest.py"]
        if target.is_file() and not (is_source(target.name) and not any(fnmatch(target.name, p) for p in patterns)):
            return []  # The student's own tests, asked for by name.
        meant = []
        for root, assignments in self._projects.items():
            if root.is_relative_to(target):
                meant += assignments
            elif target.is_relative_to(root):
                meant += layout.holding(target, assignments) or assignments
            else:
                meant += layout.holding(target, assignments)
        return meant

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        """So that a test can be asked for by its name."""
        for assignment, exercise in self._exercises.items():
            if file_path.name == exercise.files[0].name and file_path.samefile(exercise.files[0]):
                return self._node(assignment, parent, file_path)
        return None

    @pytest.hookimpl(tryfirst=True)  # Before -k and the like choose among the tests.
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        collected = {item.parent.assignment for item in items if isinstance(item.parent, ExerciseFile)}
        for assignment in dict.fromkeys(self._wanted):
            if assignment not in collected:
                items += session.genitems(self._node(assignment, session, self._exercises[assignment].files[0]))

    def _node(self, assignment: Assignment, parent: pytest.Collector, path: Path) -> ExerciseFile:
        # pytest would give the same name to the files of two starters.
        is_near = path.anchor == self._config.rootpath.anchor
        name = Path(os.path.relpath(path, self._config.rootpath) if is_near else path).as_posix()
        exercise = self._exercises[assignment]
        return ExerciseFile.from_parent(parent, path=path, nodeid=name, assignment=assignment, exercise=exercise)
