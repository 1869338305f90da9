"""Grades stack puzzles in a sandbox. docs/api.md describes these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.errors import UsageError
    from grader.exercise.loading import load_exercise
    from grader.grading import check
    from grader.report import Report

__all__ = ["Report", "UsageError", "check", "load_exercise"]

_HOMES = {"Report": "report", "UsageError": "errors", "check": "grading", "load_exercise": "exercise.loading"}


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that `--help` and the pytest plugin do not pay for the sandbox.
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(import_module(f"grader.{_HOMES[name]}"), name)
