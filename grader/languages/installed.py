"""Finds a language's code. Whoever uses one imports nothing of another."""

from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from grader.core.program import Program
from grader.exercise.languages import Language
from grader.exercise.model import Exercise
from grader.sandbox.machine import Deadline

if TYPE_CHECKING:
    from grader.languages.inspector import Inspector


def programs(files: dict[str, str], exercise: Exercise, deadline: Deadline) -> Sequence[Program]:
    """The ways to run these files, in the exercise's language."""
    found: Sequence[Program] = _module(exercise.task.language, "program").programs(files, exercise, deadline)
    return found


def inspector(program: Program, language: Language) -> "Inspector":
    found: Inspector = _module(language, "inspector").inspector(program)
    return found


def stub(exercise: Exercise) -> str:
    """The file that a student starts from."""
    text: str = _module(exercise.task.language, "stub").stub(exercise)
    return text


def prepare_for_long_work(language: Language) -> None:
    """Build whatever makes runs quicker and is slow to make."""
    _module(language, "program").prepare_for_long_work()


def _module(language: Language, name: str) -> ModuleType:
    return import_module(f"grader.languages.{language.package}.{name}")
