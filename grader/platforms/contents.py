"""What every kit is made from: the exercise in one file, and the templates."""

import re
from dataclasses import replace
from pathlib import Path

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.common.errors import UsageError
from grader.core import points
from grader.core.report import Status
from grader.exercise.document import FILE_NAME
from grader.exercise.model import Exercise, Withheld
from grader.formats.statement import authors_text
from grader.grading.faults import passing_examples
from grader.grading.grade import grade
from grader.submission.model import Submission

PACKAGE = Path(__file__).parent.parent
EXERCISE_PATH = f"exercise/{FILE_NAME}"
NAME = r"\w[\w .-]{0,59}"
"""As the schema has it. A name that comes from a file's own has not been held to that."""
_TEMPLATES = Path(__file__).parent / "templates"
_NOT_COPIED = ("statement", "examples", "cases")


def from_template(name: str, **values: object) -> bytes:
    """With LF line endings, which a shell script needs even if it is made on Windows."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES), undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
    )
    return environment.get_template(f"{name}.j2").render(values).encode()


def without_hidden(exercise: Exercise) -> Exercise:
    """As students have it: of the hidden cases, only their number and points are left."""
    if not (hidden := [case.max_score for case in exercise.cases if case.hidden]):
        return exercise
    earlier = exercise.withheld or Withheld(0, 0, None)
    full_marks = points.total([earlier.points, exercise.max_score])
    withheld = Withheld(earlier.cases + len(hidden), points.total([earlier.points, *hidden]), full_marks)
    return replace(exercise, cases=tuple(case for case in exercise.cases if not case.hidden), withheld=withheld)


def cut_to_sizes(exercise: Exercise) -> tuple[Exercise, list[str]]:
    """For one loaded with `--sizes`, which grades no hidden case: a kit must promise none, and the remark says so."""
    if not (exercise.withheld or any(group.get("hidden") for group in exercise.settings.get("cases", []))):
        return exercise, []
    settings = {key: value for key, value in exercise.settings.items() if key != "withheld"}
    remark = f"--sizes leaves out the hidden cases of {exercise.name}. Give the same --sizes when you grade."
    return replace(exercise, withheld=None, settings=settings), [remark]


def _is_proved(exercise: Exercise) -> bool:
    """A copy has no examples, so it carries what they show: that the course's own files work."""
    fault = None
    for files in passing_examples(exercise):
        report = grade(Submission("example", files), exercise)
        if report.status is Status.PASSED:
            return True
        if report.status is Status.GRADER_ERROR:
            fault = report.findings[0].message
    if fault:
        raise UsageError(f"students would be blamed for this, so mend it first. {fault}")
    return False


def exercise_files(exercise: Exercise, *, with_hidden: bool) -> dict[str, bytes]:
    """Written afresh from its settings, so that it extends nothing and no comment of the author's goes along."""
    if not re.fullmatch(NAME, exercise.name):
        raise UsageError(f"add a `name` of letters, digits, spaces, dots and dashes to {exercise.files[0]}")
    settings = {key: value for key, value in exercise.settings.items() if key not in _NOT_COPIED}
    settings = {"schema_version": None, "name": None} | settings | {"name": exercise.name}
    settings["language"] = exercise.task.language.name  # Or else one stray upload would have a compiler fetched.
    groups = [group for group in exercise.settings.get("cases", []) if group.get("sizes") != []]
    if groups := [group for group in groups if with_hidden or not group.get("hidden")]:
        settings["cases"] = groups
    if withheld := (exercise if with_hidden else without_hidden(exercise)).withheld:
        settings["withheld"] = {"cases": withheld.cases, "points": withheld.points}
    task = exercise.task
    files = {f"exercise/provided/{each.name}": each.text.encode() for each in task.provides}
    if task.provides:
        settings["provides"] = [f"provided/{each.name}" for each in task.provides]
    if task.driver:
        settings["driver"] = task.driver.name
        files[f"exercise/{task.driver.name}"] = task.driver.text.encode()
    if task.course_files and _is_proved(exercise):
        settings["proved"] = True
    if exercise.statement:
        settings["statement"] = "statement.md"
        files["exercise/statement.md"] = f"{authors_text(exercise)}\n".encode()
    return files | {EXERCISE_PATH: yaml.safe_dump(settings, sort_keys=False, default_flow_style=None).encode()}
