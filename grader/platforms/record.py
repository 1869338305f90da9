"""What the grader wrote into a starter, so that an update can tell that from anybody's work."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import UsageError
from grader.common.text import ranges
from grader.exercise.document import SHIPPED, shipped_names
from grader.exercise.loading import load_exercise
from grader.exercise.model import Exercise
from grader.platforms import layout
from grader.platforms.contents import exercise_files

PATH = layout.RECORD
_FORMAT = 1


class Origin(NamedTuple):
    """Never a path: students read this and can change it, and an update must not copy what they point it at."""

    name: str
    is_shipped: bool = False
    sizes: str | None = None
    call: str | None = None
    language: str | None = None


class Record(NamedTuple):
    origins: dict[str, Origin]
    """By folder, which is "." for the top."""
    checksums: dict[str, str]

    def encoded(self) -> bytes:
        origins = {folder: origin._asdict() for folder, origin in self.origins.items()}
        checksums = dict(sorted(self.checksums.items()))
        return json.dumps({"format": _FORMAT, "exercises": origins, "files": checksums}, indent=1).encode() + b"\n"


def is_shipped(path: Path) -> bool:
    return path.parent.parent == SHIPPED


def origin_of(exercise: Exercise) -> Origin:
    if not is_shipped(exercise.files[0]):
        return Origin(exercise.name)
    usual = load_exercise(exercise.name)
    sizes = None if exercise.cases == usual.cases else ranges(case.n for case in exercise.cases)
    call = exercise.settings.get("call")
    language = None if exercise.task.language == usual.task.language else exercise.task.language.name
    return Origin(exercise.name, True, sizes, None if call == usual.settings.get("call") else call, language)


def guess_origin(copy: Exercise, *, hides_cases: bool) -> Origin:
    """For a starter with no record. Its copy is a shipped exercise only if it says exactly the same."""
    if hides_cases or copy.withheld or copy.name not in shipped_names():
        return Origin(copy.name)
    own, shipped = (exercise_files(each, with_hidden=False) for each in (copy, load_exercise(copy.name)))
    return Origin(copy.name, own == shipped)


def checksum(content: bytes) -> str:
    """The same after git on Windows has changed the line endings."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


def read(root: Path) -> Record:
    """Empty for a starter of the first release."""
    if not (root / PATH).is_file():
        return Record({}, {})
    try:
        data = json.loads((root / PATH).read_bytes())
        if data["format"] != _FORMAT:
            raise UsageError(f"{root} was written by a later grader; update it with that one")
        origins = {folder: _origin(Origin(**origin)) for folder, origin in data["exercises"].items()}
        return Record(origins, {str(name): str(value) for name, value in data["files"].items()})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise UsageError(f"{root / PATH} is damaged; restore it, or delete it and update again") from None


def _origin(written: Origin) -> Origin:
    options = (None if value is None else str(value) for value in (written.sizes, written.call, written.language))
    return Origin(str(written.name), bool(written.is_shipped) and written.name in shipped_names(), *options)
