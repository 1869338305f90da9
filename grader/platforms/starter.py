"""The repository that students begin with. One exercise lies at its top; several have a folder each."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from grader.common.errors import UsageError
from grader.exercise.languages import PYTHON
from grader.exercise.model import Exercise
from grader.formats.statement import statement
from grader.languages.installed import stub
from grader.platforms import layout, record
from grader.platforms.contents import EXERCISE_PATH, NAME, PACKAGE, exercise_files, from_template, without_hidden
from grader.platforms.packing import wheel

TOP = "."
REQUIREMENTS, IGNORED, WORKFLOW = "requirements.txt", ".gitignore", ".github/workflows/grade.yml"
# The starter's own names, those that a submission's reader passes over, and those that Windows cannot have.
_NO_FOLDER = (
    r"(?i)exercise|vendor|wheels|readme\.md|pytest\.ini|requirements\.txt|report\.html|.*\.py"
    r"|__pycache__|node_modules|site-packages|(con|prn|aux|nul|com\d|lpt\d)(\..*)?|.*[ .]"
)

Folders = dict[str, Exercise]


def files(*exercises: Exercise) -> dict[str, bytes]:
    folders: Folders = {}
    for exercise in exercises:
        folders[TOP if len(exercises) == 1 else new_folder(exercise, folders)] = exercise
    written = own_files(folders) | stubs(folders)
    origins = {folder: record.origin_of(exercise) for folder, exercise in folders.items()}
    wheel_path, wheel_content = wheel()
    return {
        **written,
        REQUIREMENTS: from_template("starter/requirements.txt", wheel=wheel_path),
        IGNORED: from_template("starter/gitignore"),
        layout.SETTINGS: from_template("starter/pytest.ini", paths=settings(dict.fromkeys(folders))),
        record.PATH: record.Record(origins, checksums(written)).encoded(),
        wheel_path: wheel_content,
    }


def new_folder(exercise: Exercise, taken: Iterable[str]) -> str:
    name = exercise.name
    if name.casefold() in map(str.casefold, taken):
        raise UsageError(f"two exercises are named {name}; give each once, with a `name` of its own in its file")
    if not is_folder_name(name):
        raise UsageError(f"a starter cannot have a folder named {name!r}; give {exercise.files[0]} another `name`")
    return name


def is_folder_name(name: str) -> bool:
    return bool(re.fullmatch(NAME, name)) and not re.fullmatch(_NO_FOLDER, name)


def inside(folder: str, name: str) -> str:
    return str(PurePosixPath(folder, name))


def checksums(written: dict[str, bytes]) -> dict[str, str]:
    return {name: record.checksum(content) for name, content in written.items()}


def settings(submissions: dict[str, str | None]) -> str:
    """The lines of pytest.ini, for these folders. Each is its own submission, unless another is given."""
    values = {"grader_exercise": [inside(folder, EXERCISE_PATH) for folder in submissions]}
    if (works := [work or folder for folder, work in submissions.items()]) != [TOP]:
        values["grader_submission"] = works
    joint = "\n    " if len(submissions) > 1 else " "
    return "".join(joint.join([f"{key} =", *lines]) + "\n" for key, lines in values.items())


def stubs(folders: Folders) -> dict[str, bytes]:
    return {inside(folder, each.task.file): stub(each).encode() for folder, each in folders.items()}


def own_files(folders: Folders) -> dict[str, bytes]:
    """Those that nobody need edit."""
    written = {WORKFLOW: from_template("starter/grade.yml", checks=[_check(folder) for folder in folders])}
    written["README.md"] = _readme(TOP, folders)
    for folder, exercise in folders.items():
        task = exercise.task
        own = {"README.md": _readme(folder, folders), **exercise_files(exercise, with_hidden=False)}
        if task.call and task.call.stacks and task.language == PYTHON:
            own["tracked_stack.py"] = (PACKAGE / "languages/python/guest/stack.py").read_bytes()
        own |= {each.name: each.text.encode() for each in task.provides}
        written |= {inside(folder, name): content for name, content in own.items()}
    return written


def _check(folder: str) -> dict[str, str]:
    quote = '"' * (" " in folder)
    report = inside(folder, "report.html")
    arguments = (folder, "--exercise", f"./{inside(folder, 'exercise')}", "--format", "github", "--output", "-")
    words = [f"{quote}{word}{quote}" if folder in word else word for word in (*arguments, "--output", report)]
    return {"name": "Grade" if folder == TOP else f"Grade {folder}", "arguments": " ".join(words), "report": report}


def _readme(folder: str, folders: Folders) -> bytes:
    exercise = without_hidden(folders[folder]) if folder in folders else None
    return from_template(
        "starter/README.md",
        is_top=folder == TOP,
        statement=statement(exercise) if exercise else "",
        file=exercise.task.file if exercise else "",
        needs_compiler=any(each.task.language.is_compiled for each in folders.values()),
        is_compiled=bool(exercise and exercise.task.language.is_compiled),
        others={name: each for name, each in folders.items() if folder == TOP != name},
    )
