"""Writes files so that nobody ever reads half of one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from grader.common.errors import UsageError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Open a draft that takes the place of `path` only when the block has finished."""
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        with draft.open("xb") as stream:
            yield stream
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)


def write_new(folder: Path, contents: dict[str, bytes]) -> None:
    """Write all of these files, or none if any is already there."""
    if taken := [name for name in contents if os.path.lexists(folder / name)]:
        raise UsageError(f"{folder / taken[0]} already exists, so nothing was written; choose another folder")
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, content)


def read_tree(folder: Path) -> dict[str, bytes]:
    """The files under one of the package's own folders, less what tools have left there."""
    names = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    own = (name for name in names if not any(part.startswith((".", "__pycache__")) for part in name.parts))
    return {name.as_posix(): (folder / name).read_bytes() for name in own}
