"""The folder of results.

A run writes everything into a staging folder, and moves it into place only when all is there. A manifest lists the
files that are the grader's, and no other file is ever replaced or removed.
"""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from grader.errors import UsageError
from grader.files import write_atomically

GRADES, INDEX, GRADEBOOK, STUDENTS = "grades.csv", "index.html", "gradebook.csv", "students"
_MANIFEST, _STAGING, _LOCK = ".grader-files", ".grader-staging", ".grader-lock"
_OUR_NAMES = re.compile(rf"{GRADES}|{INDEX}|{GRADEBOOK}|{STUDENTS}/[\w-]+\.(html|yaml|json)")
_WINDOWS_DEVICES = re.compile(r"(?i)con|prn|aux|nul|com.|lpt.")


def is_results_folder(path: Path) -> bool:
    return os.path.lexists(path / _MANIFEST)


def file_stems(labels: list[str]) -> list[str]:
    """A name for each student's files that is safe, and distinct, on every system."""
    stems = []
    used: dict[str, int] = {}
    for label in labels:
        words = re.findall(r"\w+", label)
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


@contextmanager
def staged(folder: Path, names: list[str], inputs: list[Path]) -> Iterator[Path]:
    """Yield a folder in which to write these files. They replace the last run's when the block has finished."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / _LOCK, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise UsageError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
    staging = folder / _STAGING
    try:
        earlier = _manifest(folder)
        _require_ours(folder, names, earlier, inputs)
        shutil.rmtree(staging, ignore_errors=True)
        (staging / STUDENTS).mkdir(parents=True)
        yield staging
        _require_ours(folder, names, earlier, inputs)
        _publish(folder, names, earlier)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        lock.release()


def _manifest(folder: Path) -> set[str]:
    try:
        return set(filter(_OUR_NAMES.fullmatch, (folder / _MANIFEST).read_text("utf-8", "replace").split("\n")))
    except FileNotFoundError:
        return set()


def _require_ours(folder: Path, names: list[str], earlier: set[str], inputs: list[Path]) -> None:
    root = folder.resolve()
    for path in map(Path.resolve, inputs):
        if path in (root, root / STUDENTS):
            raise UsageError(f"the results would be mixed with the input {path}; choose another --out")
        if path.is_relative_to(root) and path.relative_to(root).as_posix() in {*names, *earlier}:
            raise UsageError(f"{path} is an input, and would be replaced; move it, or choose another --out")
    # On Windows and macOS, a student whose name has changed its letter case has the same file as before.
    ours = {name.casefold(): name for name in earlier}
    for name in names if (folder / STUDENTS).exists() else {GRADES, INDEX, GRADEBOOK}.intersection(names):
        if name not in earlier and os.path.lexists(folder / name):
            before = folder / ours.get(name.casefold(), _MANIFEST)
            if not (before.exists() and before.samefile(folder / name)):
                raise UsageError(f"{folder / name} was not written by the grader; move it, or choose another --out")


def _publish(folder: Path, names: list[str], earlier: set[str]) -> None:
    def record(files: set[str]) -> None:
        write_atomically(folder / _MANIFEST, "".join(f"{name}\n" for name in sorted(files)).encode())

    (folder / STUDENTS).mkdir(exist_ok=True)
    # Excel on Windows keeps others from replacing a file that it has open. Find that out before anything has changed.
    for name in earlier & {GRADES, GRADEBOOK}:
        if (folder / name).exists():
            (folder / name).open("r+b").close()
    record(earlier | set(names))
    for name in earlier.difference(names):
        (folder / name).unlink(missing_ok=True)
    for name in names:
        (folder / _STAGING / name).replace(folder / name)
    if not earlier.issubset(names):
        record(set(names))
