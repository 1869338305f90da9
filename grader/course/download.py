"""Shows a folder and a zip as the same kind of tree. Nothing is unpacked, so no name in an archive reaches the disk."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from grader.report import Code
from grader.submission import ENVIRONMENT_MARKS, Entry, Refused, file_entry, is_environment, is_ignored, is_source, walk

MOST_DOWNLOAD_INDEX_BYTES = 24 * 2**20  # A zip's list of its files: room for some 200,000.
_MOST_INNER_INDEX_BYTES = 4 * 2**20
_MOST_INNER_BYTES = 100 * 2**20  # All the zips within one submission.
_MOST_INNER_ARCHIVES = 20
_DEEPEST_NESTING = 3
_NOBODYS = re.compile(r"(?i)readme(\.\w+)?|index\.html?|thumbs\.db|desktop\.ini|.*\.(csv|tsv|xlsx?)")


class Damaged(Exception):
    """An archive, or a file in it, cannot be read. The argument says why."""


class Node(NamedTuple):
    """A file or a folder in a download."""

    name: str
    file: Entry | None
    children: Callable[[], list["Node"]]
    entries: Callable[[], Iterable[Entry]]
    """Every file in a folder, with paths from the folder."""
    path: Path | None = None

    @property
    def is_nobodys(self) -> bool:
        """Whether it is the kind of file that lies beside submissions."""
        return bool(self.file and not is_source(self.name) and _NOBODYS.fullmatch(self.name))


def is_archive(name: str) -> bool:
    return name.lower().endswith(".zip")


def folder_nodes(folder: Path) -> list[Node]:
    """The folder's path must be resolved. A link in it could lead to a classmate's work, so it is shown as empty."""
    nodes = []
    with os.scandir(folder) as listing:
        for item in listing:
            path = Path(item.path)
            if is_ignored(item.name):
                continue
            if item.is_file(follow_symlinks=False):
                nodes.append(Node(item.name, file_entry(item.name, path), list, list, path))
            elif not item.is_dir(follow_symlinks=False) or path.resolve() != path:
                nodes.append(Node(path.stem, None, list, list))
            elif not is_environment(path) or any(path.glob("*.py")):  # `python -m venv .` makes a student's folder one.
                nodes.append(Node(item.name, None, partial(folder_nodes, path), partial(walk, path), path))
    return sorted(nodes, key=lambda node: node.name)


def archive_nodes(entries: list[Entry]) -> list[Node]:
    files: dict[str, Node] = {}
    folders: dict[str, list[Entry]] = {}
    for entry in entries:
        name, is_folder, rest = entry.path.partition("/")
        if is_ignored(name):
            continue
        if not is_folder:
            files[name] = Node(name, entry, list, list)
        elif rest:
            folders.setdefault(name, []).append(entry._replace(path=rest))
        else:
            folders.setdefault(name, [])
    nodes = [
        Node(name, None, partial(archive_nodes, inside), partial(_own, inside)) for name, inside in folders.items()
    ]
    return sorted([*files.values(), *nodes], key=lambda node: node.name)


def _own(entries: list[Entry]) -> list[Entry]:
    """Leaves out of an archive what `walk` leaves out of a folder."""
    split = [(entry, entry.path.split("/")) for entry in entries]
    environments = {
        tuple(parts[: parts.index(mark)]) for _, parts in split for mark in ENVIRONMENT_MARKS if mark in parts[1:]
    }
    return [
        entry
        for entry, parts in split
        if parts[-1]
        and not any(map(is_ignored, parts))
        and not (environments and any(tuple(parts[:depth]) in environments for depth in range(1, len(parts))))
    ]


class _Index(io.BufferedReader):
    """`zipfile` reads an archive's whole index at once and makes an object of each line, so that read is bounded."""

    most: int | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.most and size and size > self.most:
            raise Damaged(f"it lists too many files (its index may have {self.most // 2**20} MB)")
        return super().read(size)


def archive_entries(stream: IO[bytes], most_index_bytes: int) -> list[Entry]:
    """The files of a zip, and its folders with a slash at the end. The stream must stay open while they are read."""
    index = _Index(stream)  # type: ignore[arg-type]
    index.most = most_index_bytes
    try:
        archive = zipfile.ZipFile(index)
    except (zipfile.BadZipFile, ValueError, NotImplementedError, EOFError):
        raise Damaged("it is not a zip file, or is damaged or cut short") from None
    index.most = None
    entries = []
    for member in archive.infolist():
        name = member.filename
        if not member.flag_bits & 0x800:
            with suppress(UnicodeError):  # macOS and many servers write UTF-8 without setting the flag that says so.
                name = name.encode("cp437").decode()
        name = name.replace("\\", "/")
        parts = [part for part in name.split("/")[:100] if part not in ("", ".", "..")]
        if parts and not stat.S_ISLNK(member.external_attr >> 16):
            path = "/".join(parts) + "/" * name.endswith("/")
            entries.append(Entry(path, member.file_size, partial(_read_member, archive, member)))
    return entries


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int) -> bytes:
    if member.flag_bits & 1:
        raise Damaged(f"{member.filename} is protected by a password")
    # With the other methods, `zipfile` expands all that it is given, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Damaged(f"{member.filename} is not compressed in the usual way (deflate)")
    try:
        with archive.open(member) as stream:
            return stream.read(most)
    except (zipfile.BadZipFile, zlib.error, ValueError, NotImplementedError, EOFError, OverflowError):
        raise Damaged(f"{member.filename} is damaged") from None


class Unpacker:
    """Replaces the zips among one student's files with what they hold, within one budget."""

    def __init__(self) -> None:
        self._bytes_left = _MOST_INNER_BYTES
        self._archives_left = _MOST_INNER_ARCHIVES

    def unpack(self, entries: Iterable[Entry], depth: int = 1) -> Iterator[Entry]:
        for entry in entries:
            if is_archive(entry.path):
                inside = [self._students_own(entry.path, each) for each in _own(self.open(entry, depth))]
                yield from self.unpack(inside, depth + 1)
            else:
                yield entry

    def open(self, entry: Entry, depth: int = 1) -> list[Entry]:
        self._bytes_left -= entry.size
        self._archives_left -= 1
        if self._bytes_left < 0 or self._archives_left < 0 or depth > _DEEPEST_NESTING:
            raise Refused(
                Code.SOURCE_LIMIT,
                f"{entry.path} is past the limit for zips in a submission: {_MOST_INNER_ARCHIVES} of them, "
                f"{_MOST_INNER_BYTES // 2**20} MB in all, {_DEEPEST_NESTING} deep.",
            )
        content = entry.read(entry.size + 1)
        try:
            return archive_entries(io.BytesIO(content), _MOST_INNER_INDEX_BYTES)
        except Damaged as why:
            raise _unreadable(entry.path, why) from None

    @staticmethod
    def _students_own(archive: str, entry: Entry) -> Entry:
        """Damage in a student's own zip is theirs. Damage in the download around it is not."""

        def read(most: int) -> bytes:
            try:
                return entry.read(most)
            except Damaged as why:
                raise _unreadable(archive, why) from None

        return Entry(f"{archive[:-4]}/{entry.path}", entry.size, read)


def _unreadable(archive: str, why: Damaged) -> Refused:
    return Refused(Code.UNREADABLE, f"{archive} cannot be read: {why}.")
