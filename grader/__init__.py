"""Grades stack puzzles in a sandbox. docs/api.md describes these names."""

# Nothing is imported until it is used: the pytest plugin must cost nothing, and __main__ must run first.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from grader.common.errors import UsageError
    from grader.core.report import Report
    from grader.exercise.loading import load_exercise
    from grader.grading.grade import check

__all__ = ["Report", "UsageError", "check", "load_exercise"]

_HOMES = {
    "Report": "core.report",
    "UsageError": "common.errors",
    "check": "grading.grade",
    "load_exercise": "exercise.loading",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'grader' has no attribute {name!r}")
    return getattr(__import__(f"grader.{_HOMES[name]}", fromlist=[name]), name)
