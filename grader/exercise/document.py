"""Reads an exercise file and those that it extends, remembering where each value was written."""

import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from grader.common import cache
from grader.common.errors import UsageError
from grader.common.text import printable
from grader.exercise.model import Key
from grader.exercise.places import Places, fault_at

FILE_NAME = "exercise.yaml"
_MOST_BYTES = 256 * 2**10
_READERS = ("exercise/parsing.py", "exercise/schema.py", "schemas/exercise.json")
_LONGEST_CHAIN = 20
_MERGED = ("points", "limits", "hints", "rules", "answer")
_NOT_INHERITED = ("name", "examples", "proved")
WAYS_TO_RUN = ("call", "script", "driver")
_ALTERNATIVES = (("optimum", "budget"), WAYS_TO_RUN)

_PACKAGE = Path(__file__).parent.parent
TEMPLATE = _PACKAGE / "exercise" / "template"
SHIPPED = _PACKAGE / "exercises" if (_PACKAGE / "exercises").is_dir() else _PACKAGE.parent / "exercises"
"""Inside the package once it is installed; beside it in a checkout."""


def shipped_names() -> list[str]:
    return sorted(path.parent.name for path in SHIPPED.glob(f"*/{FILE_NAME}"))


def locate(name: str | os.PathLike[str], beside: Path) -> Path:
    """A bare name is a shipped exercise if there is one: a folder that a student made cannot take its place."""
    if isinstance(name, str) and name in shipped_names():
        return SHIPPED / name / FILE_NAME
    path = beside / name
    if (file := path / FILE_NAME if path.is_dir() else path).is_file():
        return file
    raise ValueError(f"there is no exercise {os.fspath(name)!r}; give a path, or one of {', '.join(shipped_names())}")


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: tuple[Path, ...] = (path,)
        self.data: dict[str, Any] = {}
        self._places: Places = {(): (path, 1)}
        self._options: dict[str, str] = {}

    @property
    def is_shipped(self) -> bool:
        return self.path.parent.parent == SHIPPED

    @property
    def is_verified(self) -> bool:
        """Shipped exercises are verified before they are packed. In a checkout they may have been edited since."""
        return self.is_shipped and SHIPPED.parent == _PACKAGE

    def place(self, key: Key) -> tuple[Path, int]:
        while key not in self._places:
            key = key[:-1]
        return self._places[key]

    def key_for(self, group: Key, name: str) -> Key:
        """Where a setting comes from: this entry of `cases`, or else the top level."""
        return (*group, name) if group and name in self.data["cases"][group[1]] else (name,)

    def fault(self, key: Key, advice: str) -> UsageError:
        if key and key[0] in self._options:
            return UsageError(printable(f"{self._options[str(key[0])]}: {advice}"))
        path, line = self.place(key)
        return fault_at(
            path, line, f"{'.'.join(part for part in key if isinstance(part, str))}: {advice}" if key else advice
        )

    def unreachable(self, group: Key, n: int) -> UsageError:
        key = self.key_for(group, "goal")
        advice = f"for n = {n} no legal moves reach the goal; change `goal`, or allow more in `rules`"
        # An inherited goal is not the thing to mend, if this file has changed the rules.
        return self.fault(("rules",) if self.place(key)[0] != self.path == self.place(("rules",))[0] else key, advice)

    @contextmanager
    def blaming(self, *key: str | int) -> Iterator[None]:
        """Report a ValueError in the block as a mistake at this key."""
        try:
            yield
        except ValueError as error:
            raise self.fault(key, str(error)) from None

    def override(self, key: str, value: object) -> None:
        """Take a value from the command line, whose option is then the thing to blame."""
        for other in _alternatives_to(key):
            self.data.pop(other, None)
        self.data[key] = value
        self._options[key] = f"--{key}"

    def inherit(self, parent: "Document") -> None:
        own = set(self.data)
        by = self.data.get("answer", {}).get("by")
        keeps_answer = "driver" not in own and by in (None, parent.data.get("answer", {}).get("by", "printing"))
        for key, value in parent.data.items():
            if key in _NOT_INHERITED or _alternatives_to(key) & own or (key == "answer" and not keeps_answer):
                continue
            if key in _MERGED and key in self.data:
                self.data[key] = value | self.data[key]
            self.data.setdefault(key, value)
        if "script" in parent.data and "call" in own and "answer" in self.data and not by:
            self.data["answer"] = self.data["answer"] | {"by": "printing"}
        if "statement" not in own and _as_students_see_it(self.data) != _as_students_see_it(parent.data):
            self.data.pop("statement", None)
        self._places = parent._places | self._places
        self.files += parent.files


def _alternatives_to(key: str) -> set[str]:
    return {other for keys in _ALTERNATIVES if key in keys for other in keys} - {key}


def _as_students_see_it(data: dict[str, Any]) -> list[object]:
    """What a statement would name."""
    answer = data.get("answer", {})
    labels = list(map(str, answer.get("labels", data.get("stacks", []))))
    return [labels, data.get("start"), data.get("goal"), "driver" in data, data.get("rules", {}).get("hand", 0)]


def read(path: Path, extended_by: tuple[Path, ...] = ()) -> Document:
    document = Document(path)
    with path.open("rb") as stream:
        content = stream.read(_MOST_BYTES + 1)
    if len(content) > _MOST_BYTES:
        raise fault_at(path, 1, f"an exercise file may have at most {_MOST_BYTES // 2**10} kB")
    # PyYAML and jsonschema take five times as long to load as grading does.
    readers = zlib.crc32(b"".join((_PACKAGE / name).read_bytes() for name in _READERS))
    document.data, lines = cache.remembered("exercise", b"%d %b" % (readers, content), partial(_checked, path, content))
    document._places |= {tuple(key): (path, line) for key, line in lines}
    if parent_name := document.data.pop("extends", None):
        with document.blaming("extends"):
            parent = locate(parent_name, path.parent)
            chain = (*extended_by, path.resolve())
            if parent.resolve() in chain:
                raise ValueError(f"{parent_name!r} leads back to this file; remove one `extends` of the circle")
            if len(chain) == _LONGEST_CHAIN:
                raise ValueError(f"more than {_LONGEST_CHAIN} files extend one another; extend the first one directly")
        document.inherit(read(parent, chain))
    return document


def _checked(path: Path, content: bytes) -> tuple[dict[str, Any], list[tuple[Key, int]]]:
    """One file's settings, and the line of each."""
    from grader.exercise.parsing import parse
    from grader.exercise.schema import mistakes, types_at

    document = Document(path)
    data = parse(content, path, document._places, types_at)
    if found := mistakes(data):
        # A misspelt key is also a missing one, and the spelling is the thing to mend.
        first = min(found, key=lambda mistake: (mistake.is_omission, document.place(mistake.key)[1]))
        raise document.fault(first.key, first.advice)
    return data, [(key, line) for key, (_, line) in document._places.items()]


def extending(settings: dict[str, Any]) -> Document:
    """For settings that extend a shipped exercise, and are not in a file yet."""
    document = Document(Path(FILE_NAME))
    document.data = dict(settings)
    document.inherit(read(locate(document.data.pop("extends"), Path())))
    return document
