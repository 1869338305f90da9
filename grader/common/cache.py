"""Keeps files that are slow to make. Each is built when it is missing, damaged or refused.

They may be native code, so they live only in a folder that nobody else can write to. Beside each lies a seal: its
checksum, and its size and times when that was last checked. Reading it all would take longer than grading does, so
the checksum is taken again only when those have changed. The seal's own time says when the file was last used.
"""

import json
import os
import re
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from grader.common.errors import GraderError
from grader.common.files import write_atomically

_DAY = 24 * 60 * 60
_LONGEST_DISUSE = 60 * _DAY
_LONGEST_BUILD_SECONDS = 600
_SMALL_FILES = 64  # They take one another's places, so none need be evicted.
# GRADER_CACHE may name a folder that holds other things too, so only names like these are ever removed.
_OUR_NAME = r"([a-z-]+-[0-9a-f]{16})\.[\w.-]+"

Opened = TypeVar("Opened")


class Entry(NamedTuple):
    name: str
    """As `file_name` makes it."""
    title: str
    """What the user is told is being built, such as "the sandbox"."""
    build: Callable[[Path], Path]
    """Makes the file in this empty folder, and returns it. It may fetch other entries."""
    takes: str = "some seconds"


def file_name(kind: str, recipe: bytes, suffix: str) -> str:
    """`kind` is lower-case words with dashes. `recipe` must change whenever the file would."""
    return f"{kind}-{zlib.crc32(recipe):08x}{zlib.adler32(recipe):08x}{suffix}"


def fetch(entry: Entry, opener: Callable[[Path], Opened]) -> Opened:
    """What `opener` makes of the file. It refuses a stored one with a ValueError, and the file is then built again."""
    troubles = []
    for folder in _folders():
        try:
            _require_private(folder)
            path = folder / entry.name
            opened = _open(path, opener)
            return _build(entry, path, opener) if opened is None else opened
        except OSError as error:
            troubles.append(f"{folder}: {error.strerror or error}")
    raise GraderError(
        f"{entry.title} cannot be cached ({'; '.join(troubles)}). Set GRADER_CACHE to a folder of your own"
    )


def find(name: str, opener: Callable[[Path], Opened]) -> Opened | None:
    """As `fetch`, but only if the file is there already."""
    for folder in _folders():
        with suppress(OSError):
            _require_private(folder)
            return _open(folder / name, opener)
    return None


def remembered(kind: str, recipe: bytes, make: Callable[[], Any]) -> Any:
    """Something small that JSON can hold, made again only when the recipe differs. It needs no working cache."""
    name, key = f"{kind}-{zlib.crc32(recipe) % _SMALL_FILES}.json", recipe.decode("latin-1")
    path = None
    with suppress(OSError, ValueError, GraderError):
        _require_private(folder := next(_folders()))
        kept_for, value = json.loads((path := folder / name).read_bytes())
        if kept_for == key:
            return value
    value = make()
    with suppress(OSError, TypeError):
        if path:
            write_atomically(path, json.dumps([key, value]).encode())
    return value


def _folders() -> Iterator[Path]:
    # cmd's `set` and an env file keep the quotes and spaces that a shell would drop.
    if chosen := re.sub(r"""^(["'])(.*)\1$""", r"\2", os.environ.get("GRADER_CACHE", "").strip()).strip():
        yield _expanded(chosen)
        return
    from platformdirs import user_cache_path

    with suppress(RuntimeError):  # There is no home folder.
        if (usual := user_cache_path("stack-grader", appauthor=False)).is_absolute():
            yield usual
    from tempfile import gettempdir

    if sys.platform == "win32":
        yield Path(gettempdir(), "stack-grader")
    else:
        yield Path(gettempdir(), f"stack-grader-{os.geteuid()}")


def _expanded(chosen: str) -> Path:
    """A CI file hands over `~` and `$HOME` as they are written, with no shell in between."""
    folder = os.path.expanduser(os.path.expandvars(chosen))  # noqa: PTH111 (Path's raises for an unknown user)
    if folder.startswith(("~", "$", "%")):
        raise GraderError(f"GRADER_CACHE is {chosen}, whose start means nothing here. Give the folder's full path")
    return Path(folder).absolute()


def _require_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":  # There, both the usual and the temporary folder are inside the user's profile.
        status = folder.stat()
        if {status.st_uid, folder.lstat().st_uid} - {os.geteuid(), 0} or status.st_mode & 0o022:
            raise PermissionError("other users can write to it")


def _open(path: Path, opener: Callable[[Path], Opened]) -> Opened | None:
    seal = path.with_suffix(".seal")
    try:
        checksum, _, state = seal.read_text("ascii").partition(" ")
        has_changed = state != _state(path)
        if has_changed and checksum != _checksum(path):
            return None
        if has_changed or time.time() - seal.stat().st_mtime > _DAY:
            with suppress(OSError):  # A cache that cannot be written to is still good to read.
                _seal(path, checksum)
                _evict(path.parent)
        return opener(path)
    except (OSError, ValueError):
        return None


def _state(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _checksum(path: Path) -> str:
    import hashlib

    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while piece := stream.read(2**20):
            digest.update(piece)
    return digest.hexdigest()


def _seal(path: Path, checksum: str) -> None:
    write_atomically(path.with_suffix(".seal"), f"{checksum} {_state(path)}".encode())


def _build(entry: Entry, path: Path, opener: Callable[[Path], Opened]) -> Opened:
    import tempfile

    from filelock import FileLock

    from grader.common.progress import building

    folder, prefix = path.parent, f"{path.stem}.build-"
    tempfile.TemporaryFile(dir=folder).close()  # Promise nothing for a folder that turns out to be read-only.
    with building(entry.title, entry.takes), FileLock(path.with_suffix(".lock"), timeout=_LONGEST_BUILD_SECONDS):
        if (built_meanwhile := _open(path, opener)) is not None:
            return built_meanwhile
        for abandoned in folder.glob(f"{prefix}*"):
            _remove(abandoned)
        _evict(folder, but=path.stem)  # First, since the disk may be short of room.
        with tempfile.TemporaryDirectory(prefix=prefix, dir=folder, ignore_cleanup_errors=True) as scratch:
            built = entry.build(Path(scratch))
            checksum = _checksum(built)
            built.chmod(0o644)
            with built.open("r+b") as stream:
                os.fsync(stream.fileno())  # Else a power cut could leave a sealed file with a hole in it.
            built.replace(path)
        _seal(path, checksum)
        try:
            return opener(path)
        except ValueError as error:
            raise GraderError(f"{entry.title} was built, but cannot be opened ({error})") from None


def _evict(folder: Path, but: str = "") -> None:
    """By disuse alone, so that however many versions share a cache, none pushes out another."""
    entries: dict[str, list[Path]] = {}
    for path in folder.iterdir():
        if (match := re.fullmatch(_OUR_NAME, path.name)) and match[1] != but:
            entries.setdefault(match[1], []).append(path)
    for paths in entries.values():
        with suppress(OSError):  # Another process may be removing them too.
            is_ours = any(path.suffix in (".seal", ".lock") for path in paths)
            if is_ours and time.time() - max(map(_last_use, paths)) > _LONGEST_DISUSE:
                for path in sorted(paths, key=lambda path: path.suffix == ".seal"):
                    _remove(path)


def _last_use(path: Path) -> float:
    status = path.lstat()
    # The first release does not renew its seals, but most file systems note that it has read them.
    return max(status.st_mtime, status.st_atime) if path.suffix == ".seal" else status.st_mtime


def _remove(path: Path) -> None:
    if path.is_dir():
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink()  # Windows will not remove one that is in use.
