"""Which exercises a starter has, and where. Its pytest.ini is the one list, so pytest and `grader check` agree."""

import configparser
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.exercise.languages import is_header, language_of

SETTINGS, RECORD = "pytest.ini", ".grader-starter.json"


class Assignment(NamedTuple):
    exercise: Path
    submission: Path

    @property
    def folder(self) -> Path:
        name = self.submission.name
        return self.submission.parent if language_of(name) or is_header(name) else self.submission


def paired(root: Path, exercises: str, submissions: str) -> list[Assignment]:
    """From the two settings, which have a path on each line. One submission serves for all the exercises."""
    files, works = (
        [Path(os.path.normpath(root / line.strip())) for line in text.splitlines() if line.strip()]
        for text in (exercises, submissions.strip() or ".")
    )
    if len(works) not in (1, len(files)):
        raise UsageError(f"grader_submission in {root} must have one line, or one for each of grader_exercise")
    return [Assignment(file, works[place % len(works)]) for place, file in enumerate(files)]


def assignments(root: Path) -> list[Assignment]:
    """There are none if the folder is no starter."""
    path = root / SETTINGS
    text = path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    if "grader_exercise" not in text:
        return []
    settings = configparser.ConfigParser(interpolation=None)
    try:
        settings.read_string(text, SETTINGS)
    except configparser.Error as error:
        raise UsageError(f"{path} cannot be read ({' '.join(error.message.split())}); mend or restore it") from None
    exercises, submissions = (
        settings.get("pytest", f"grader_{key}", fallback="") for key in ("exercise", "submission")
    )
    return paired(root, exercises, submissions) if exercises.strip() else []


def starter_around(folder: Path) -> Path | None:
    """The nearest, even if its settings are spoilt, within one repository and among one user's folders."""
    owner = folder.stat().st_uid
    for each in (folder, *folder.parents):
        if each.stat().st_uid != owner:
            break
        if _is_starter(each):
            return each
        if (each / ".git").exists():
            break
    return None


def _is_starter(folder: Path) -> bool:
    with suppress(OSError):
        return (folder / RECORD).is_file() or bool(
            re.search(rb"(?m)^\s*grader_exercise", (folder / SETTINGS).read_bytes())
        )
    return False


def holding(path: Path, among: list[Assignment]) -> list[Assignment]:
    """Those in whose folder the path lies. One folder may be inside another, and then the inner one has it."""
    around = [each for each in among if path.is_relative_to(each.folder)]
    innermost = max((len(each.folder.parts) for each in around), default=0)
    around = [each for each in around if len(each.folder.parts) == innermost]
    return [each for each in around if each.submission == path] or around
