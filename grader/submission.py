"""Gathers a student's files as text. Nothing here parses, compiles or imports them, and no link is followed out."""

import codecs
import json
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from textwrap import dedent
from tokenize import detect_encoding
from typing import NamedTuple

from grader.errors import UsageError
from grader.exercise.model import Limits
from grader.report import Code
from grader.text import listed, printable

MOST_ENTRIES = 20_000
"""In one submission's folder, of any kind. A student's repository has a few hundred."""
_MOST_NOTEBOOK_BYTES = 20 * 2**20  # Mostly pictures in saved output, which are not counted as source.
_NOT_THE_STUDENTS = {"__macosx", "__pycache__", "node_modules", "site-packages"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")


class Entry(NamedTuple):
    """A file that has not been read yet."""

    path: str
    """With forward slashes, from the top of the submission."""
    size: int
    read: Callable[[int], bytes]
    """Returns at most that many bytes."""


class Refused(Exception):
    """The submission cannot be run."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = printable(message)


class Submission(NamedTuple):
    name: str
    files: dict[str, str]
    refusal: Refused | None = None


def read_submission(path: Path, limits: Limits) -> Submission:
    """The file or folder that the user named. A path that cannot be a submission is the user's mistake."""
    try:
        mode = path.stat().st_mode
        name = Path(os.path.abspath(path)).name  # noqa: PTH100 (`resolve` would follow links)
        if stat.S_ISDIR(mode):
            return assemble(name, walk(path), limits)
        if path.is_symlink() or not stat.S_ISREG(mode):
            raise UsageError(printable(f"{path} is a link or a special file; give the path of the file itself"))
        # The user has named this file, so it counts as Python whatever its name ends with.
        submission = assemble(name, [file_entry(name, path)], limits, is_source=lambda _: True)
    except OSError as error:
        raise UsageError(printable(f"{error.filename or path}: {error.strerror}")) from None
    if submission.refusal and submission.refusal.code is Code.UNREADABLE:
        raise UsageError(submission.refusal.message)
    return submission


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name.lower() in _NOT_THE_STUDENTS


def is_environment(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in ENVIRONMENT_MARKS)


def is_source(path: str) -> bool:
    return path.lower().endswith((".py", ".ipynb"))


def file_entry(name: str, path: Path) -> Entry:
    return Entry(name, path.stat().st_size, partial(_read_file, path))


def _read_file(path: Path, most: int) -> bytes:
    with path.open("rb") as stream:
        return stream.read(min(most, os.fstat(stream.fileno()).st_size + 1))


def walk(top: Path) -> Iterator[Entry]:
    """The regular files under a folder, less hidden folders, environments and whatever lies behind a link out."""
    top = top.resolve()
    pending = [(top, "")]
    seen = 0
    while pending:
        folder, prefix = pending.pop()
        with os.scandir(folder) as listing:
            for item in listing:
                if (seen := seen + 1) > MOST_ENTRIES:
                    raise Refused(Code.SOURCE_LIMIT, f"The folder holds more than {MOST_ENTRIES:,} files.")
                path = Path(item.path)
                if is_ignored(item.name):
                    continue
                if item.is_dir(follow_symlinks=False):
                    # A Windows junction passes for a folder, so its real path is checked too.
                    if path.resolve() == path and not is_environment(path):
                        pending.append((path, f"{prefix}{item.name}/"))
                elif item.is_file(follow_symlinks=False) or _leads_to_file_within(path, top):
                    yield file_entry(prefix + item.name, path)


def _leads_to_file_within(link: Path, top: Path) -> bool:
    # Unlike Path's methods, these two never raise, even for a loop of links.
    return os.path.isfile(link) and Path(os.path.realpath(link)).is_relative_to(top)  # noqa: PTH113


def assemble(
    name: str, entries: Iterable[Entry], limits: Limits, is_source: Callable[[str], bool] = is_source
) -> Submission:
    try:
        return Submission(printable(name), _read_sources(list(entries), limits, is_source))
    except Refused as refusal:
        return Submission(printable(name), {}, refusal)


def _read_sources(entries: list[Entry], limits: Limits, is_source: Callable[[str], bool]) -> dict[str, str]:
    sources = sorted((entry for entry in entries if is_source(entry.path)), key=lambda entry: entry.path)
    if not sources:
        others = f", only {listed(sorted(entry.path for entry in entries))}" if entries else ""
        raise Refused(Code.MISSING_FUNCTION, f"The submission has no Python file or notebook{others}.")
    if len(sources) > limits.source_files:
        raise Refused(
            Code.SOURCE_LIMIT,
            f"The submission has {len(sources):,} Python files; the limit is {limits.source_files:,}.",
        )
    files = {}
    unreadable = []
    room, notebook_room = limits.source_kb * 1000, _MOST_NOTEBOOK_BYTES
    for entry in sources:
        is_notebook = entry.path.lower().endswith(".ipynb")
        most = notebook_room if is_notebook else room
        if entry.size > most or len(content := entry.read(most + 1)) > most:
            raise _too_large(entry.path, _MOST_NOTEBOOK_BYTES // 1000 if is_notebook else limits.source_kb)
        try:
            text = _notebook_code(entry.path, content) if is_notebook else _decode(entry.path, content)
        except Refused as refusal:
            unreadable.append((entry.path, refusal))
            text = None
        notebook_room -= len(content) * is_notebook
        room -= len(text or "") if is_notebook else len(content)
        if room < 0:
            raise _too_large(entry.path, limits.source_kb)
        if text is not None:
            files[printable(entry.path)] = text
    # A stray file that cannot be read is no reason to refuse the rest.
    for path, why in unreadable:
        if not files or path.lower() == "solution.py":
            raise why
    return files


def _too_large(path: str, kilobytes: int) -> Refused:
    return Refused(Code.SOURCE_LIMIT, f"With {path}, the submission is larger than the limit of {kilobytes:,} kB.")


def _decode(path: str, content: bytes) -> str:
    """As Python would, except that UTF-16, and a stray byte in a comment or a string, are let pass."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return _normalised(content.decode("utf-16", "replace"))
    if b"\0" in content or content.startswith(b"%PDF-"):
        raise Refused(Code.UNREADABLE, f"{path} is a binary file, not Python source.")
    first_lines = (line.decode(errors="ignore").encode() for line in content[:1000].splitlines(keepends=True))
    with suppress(SyntaxError, LookupError, UnicodeError):
        encoding, _ = detect_encoding(partial(next, first_lines, b""))
        if codecs.lookup(encoding).name not in ("idna", "punycode"):  # No editor saves these, and they are slow.
            return _normalised(content.decode(encoding, "replace"))
    raise Refused(Code.UNREADABLE, f"{path} has a coding line that does not fit it; remove it, and save as UTF-8.")


def _normalised(text: str) -> str:
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")


def _notebook_code(path: str, content: bytes) -> str:
    """The code cells, each under a line that numbers it. Jupyter's own commands become statements that do nothing."""
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Refused(
            Code.UNREADABLE, f"{path} is not a Jupyter notebook that can be read; save it again from Jupyter."
        ) from None
    code = "".join(f"# %% cell {number}\n{dedent(cell)}\n" for number, cell in enumerate(cells, 1))
    # Python can start a continued line with `% n` or `!= n`, but not with a letter straight after.
    return re.sub(r"(?m)^([ \t]*)((?:%%?|!)[A-Za-z][\w-]*(?:[ \t].*)?)$", r"\1pass  # \2", _normalised(code))
