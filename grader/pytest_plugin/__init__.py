"""Makes each case of an exercise a pytest test, in projects that set `grader_exercise`.

pytest imports this wherever the grader is installed, so it loads nothing more until a project asks.
"""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("grader_exercise", "stack-grader: the exercise file whose cases are to be tests")
    parser.addini("grader_submission", "stack-grader: the file or folder to grade (default: the project)", default=".")


def pytest_configure(config: pytest.Config) -> None:
    if config.getini("grader_exercise"):
        from grader.pytest_plugin.cases import Grading

        config.pluginmanager.register(Grading(config))
