"""The folder of results, from which nothing is ever lost.

A run writes everything into a staging folder, and moves it into place only when all is there. A manifest lists the
files that are the grader's. Those of the run before move to `earlier/`, and no other file is touched.
"""

import filecmp
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from grader.common.errors import UsageError
from grader.common.files import write_atomically

GRADES, INDEX, FILES, FEEDBACK, STUDENTS = "grades.csv", "index.html", "files.csv", "feedback.zip", "students"
_EARLIER = "earlier"
_MANIFEST, _STAGING, _LOCK = ".grader-files", ".grader-staging", ".grader-lock"
_CLASS_FILES = (GRADES, INDEX, FILES, FEEDBACK, "gradebook.csv", "gradebook.xlsx")
_OUR_NAMES = re.compile("|".join([*map(re.escape, _CLASS_FILES), rf"{STUDENTS}/[\w-]+\.(html|yaml|json)"]))
_WINDOWS_DEVICES = re.compile(r"(?i)con|prn|aux|nul|com.|lpt.")


def is_results_folder(path: Path) -> bool:
    return os.path.lexists(path / _MANIFEST)


def file_stems(labels: list[str]) -> list[str]:
    """A name for each student's files that is safe, and distinct, on every system."""
    stems = []
    encoding = sys.getfilesystemencoding()
    used: dict[str, int] = {}
    for label in labels:
        words = re.findall(r"\w+", label.encode(encoding, "replace").decode(encoding))
        base = "-".join(words)
        base = base if len(base) <= 50 else f"{base[:36]}-{base[-13:]}"
        base = f"student-{base}".rstrip("-") if not base or _WINDOWS_DEVICES.fullmatch(base) else base
        stem = base
        while stem.casefold() in used:
            used[base.casefold()] += 1
            stem = f"{base}-{used[base.casefold()]}"
        used[stem.casefold()] = 1
        stems.append(stem)
    return stems


class Results:
    def __init__(self, folder: Path, inputs: list[Path]) -> None:
        self.staging = folder / _STAGING
        self._folder = folder
        self._inputs = inputs
        self._before = _manifest(folder)
        present = [name for name in self._before if (folder / name).is_file()]
        self.edited = [name for name in present if self._before[name] not in ("", _checksum(folder, name))]
        """The class's files that were changed by hand since the last run."""
        self.earlier = next(path for number in count(1) if not (path := folder / _EARLIER / str(number)).exists())
        """Where the last run's files go."""

    def last_grades(self) -> bytes:
        """Empty unless the last run's file is as the grader wrote it."""
        is_ours = self._before.get(GRADES) and GRADES not in self.edited and (self._folder / GRADES).is_file()
        return (self._folder / GRADES).read_bytes() if is_ours else b""

    def require_room_for(self, names: list[str]) -> None:
        folder, root = self._folder, self._folder.resolve()
        for path in map(Path.resolve, self._inputs):
            if path == root / STUDENTS:
                raise UsageError(f"the results would be mixed with the input {path}; choose another --out")
            if path.is_relative_to(root) and path.relative_to(root).as_posix() in {*names, *self._before}:
                raise UsageError(f"{path} is an input, and would be replaced; move it, or choose another --out")
        # On Windows and macOS, a student whose name has changed its letter case has the same file as before.
        ours = {name.casefold(): name for name in self._before}
        for name in names if (folder / STUDENTS).exists() else set(_CLASS_FILES).intersection(names):
            if name not in self._before and os.path.lexists(folder / name):
                before = folder / ours.get(name.casefold(), _MANIFEST)
                if not (before.exists() and before.samefile(folder / name)):
                    raise UsageError(f"{folder / name} was not written by the grader; move it, or choose another --out")

    def publish(self, names: list[str]) -> bool:
        """Move these staged files into place. True if there were earlier results that differ."""
        folder = self._folder
        self.require_room_for(names)
        present = [name for name in self._before if os.path.lexists(folder / name)]
        # Excel on Windows keeps others from moving a file that it has open. Find that out before anything has changed.
        for name in set(present).intersection(_CLASS_FILES):
            (folder / name).open("r+b").close()
        new = {name: _checksum(self.staging, name) for name in names}
        differs = any(name not in new or not filecmp.cmp(folder / name, self.staging / name, False) for name in present)
        if differs:
            (self.earlier / STUDENTS).mkdir(parents=True)
            for name in present:
                (folder / name).replace(self.earlier / name)
        (folder / STUDENTS).mkdir(exist_ok=True)
        lines = (f"{name} {checksum}".rstrip() + "\n" for name, checksum in sorted(new.items()))
        write_atomically(folder / _MANIFEST, "".join(lines).encode())
        for name in names:
            (self.staging / name).replace(folder / name)
        return differs


@contextmanager
def opened(folder: Path, inputs: list[Path]) -> Iterator[Results]:
    folder.mkdir(parents=True, exist_ok=True)
    if any(path.resolve() == folder.resolve() for path in inputs):
        raise UsageError(f"the results would be mixed with the input {folder}; choose another --out")
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
    try:
        results = Results(folder, inputs)
        shutil.rmtree(results.staging, ignore_errors=True)
        (results.staging / STUDENTS).mkdir(parents=True)
        yield results
    finally:
        shutil.rmtree(folder / _STAGING, ignore_errors=True)
        lock.release()


def _manifest(folder: Path) -> dict[str, str]:
    try:
        lines = (folder / _MANIFEST).read_text("utf-8", "replace").splitlines()
    except FileNotFoundError:
        return {}
    fields = (line.partition(" ") for line in lines)
    return {name: checksum for name, _, checksum in fields if _OUR_NAMES.fullmatch(name)}


def _checksum(folder: Path, name: str) -> str:
    """Only for the files in which somebody might put a grade."""
    return f"{zlib.crc32((folder / name).read_bytes()):08x}" if name.endswith((".csv", ".xlsx")) else ""
