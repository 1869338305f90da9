"""Shows a zip or a tar as a folder. Nothing is unpacked, so no name in an archive reaches the disk."""

import bz2
import calendar
import gzip
import io
import lzma
import re
import stat
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from typing import IO, Any, NamedTuple

from grader.submission.tree import File, Folder, Link, Node

_SUFFIX = re.compile(r"(?i)\.(zip|tar|tgz|tar\.(gz|bz2|xz))$")
_DECOMPRESSORS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, EOFError, ValueError)
_DEEPEST_PATH = 100
_INDEX_BYTES_PER_FILE = 125


class Damaged(Exception):
    """An archive, or a file in it, cannot be read. The argument says why."""


class Budget(NamedTuple):
    index_bytes: int
    """For one archive's list of its files."""
    held_bytes: int
    """For all the archives that lie inside others, and so are read into memory."""
    tar_bytes: int
    """For all that compressed tars expand to, which goes in a temporary file."""
    archives: int


DOWNLOAD = Budget(24 * 2**20, 150 * 2**20, 4 * 2**30, 200)
SUBMISSION = Budget(4 * 2**20, 100 * 2**20, 100 * 2**20, 20)


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def stem(name: str) -> str:
    return re.sub(r"(?i)(?<=.)(\.tar\.\w+|\.(?:py|cpp)\.txt|\.\w{1,8})$", "", name)


class Opener:
    """Opens archives within one budget. They can be read until `open_files` is closed."""

    def __init__(self, budget: Budget, open_files: ExitStack) -> None:
        self._budget = budget
        self._open_files = open_files
        self._held = self._expanded = self._opened = 0

    def open(self, file: File) -> Folder:
        self._opened += 1
        self._held += 0 if file.location else file.size
        if self._opened > self._budget.archives or self._held > self._budget.held_bytes:
            raise Damaged(
                f"it is past the limit for archives: {self._budget.archives} of them, "
                f"{self._budget.held_bytes // 2**20} MB in all"
            )
        stream: IO[bytes] = file.location.open("rb") if file.location else io.BytesIO(file.read(file.size + 1))
        self._open_files.enter_context(stream)
        try:
            is_tar = re.search(r"(?i)\.(tar|tgz|gz|bz2|xz)$", file.name)
            members = self._tar_members(file, stream) if is_tar else self._zip_members(file, stream)
        except (*_DAMAGE, NotImplementedError):
            raise Damaged("it is not a zip or tar file, or is damaged or cut short") from None
        return Folder(file.path, partial(_children, file.path, members))

    def _zip_members(self, file: File, stream: IO[bytes]) -> list[Node]:
        index = _Index(stream)  # type: ignore[arg-type]
        index.most = self._budget.index_bytes
        archive = zipfile.ZipFile(index)
        index.most = None
        members: list[Node] = []
        for member in archive.infolist():
            name = member.filename
            if not member.flag_bits & 0x800:
                with suppress(UnicodeError):  # macOS and many servers write UTF-8 without setting the flag for it.
                    name = name.encode("cp437").decode()
            if not (path := _member_path(file, name)):
                continue
            if name.endswith(("/", "\\")):
                members.append(Folder(path, list))
            elif stat.S_ISLNK(member.external_attr >> 16):
                members.append(Link(path))
            else:
                year, month, *rest = member.date_time
                modified = calendar.timegm((year, min(max(month, 1), 12), *rest))
                members.append(File(path, member.file_size, partial(_read_zipped, archive, member), modified))
        return members

    def _tar_members(self, file: File, stream: IO[bytes]) -> list[Node]:
        archive = self._open_files.enter_context(tarfile.TarFile(fileobj=self._expand(stream), encoding="utf-8"))
        members: list[Node] = []
        for count, member in enumerate(archive):
            if count * _INDEX_BYTES_PER_FILE > self._budget.index_bytes:
                raise Damaged(f"it lists too many files (it may have {count:,})")
            if path := _member_path(file, member.name):
                if member.isfile():
                    members.append(File(path, member.size, partial(_read_tarred, archive, member), member.mtime))
                else:
                    members.append(Folder(path, list) if member.isdir() else Link(path))
        return members

    def _expand(self, stream: IO[bytes]) -> IO[bytes]:
        """A compressed tar can only be read from its start, which for each student in turn would take for ever."""
        start = stream.read(6)
        stream.seek(0)
        decompress = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
        if not decompress:
            return stream
        plain = self._open_files.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        with decompress(stream) as compressed:
            while True:
                try:
                    piece = compressed.read(2**20)
                except OSError as error:  # As bz2 reports damage. A full disk must not pass for it.
                    raise ValueError from error
                if not piece:
                    break
                self._expanded += plain.write(piece)
                if self._expanded > self._budget.tar_bytes:
                    raise Damaged(f"it expands to more than {self._budget.tar_bytes // 2**20:,} MB")
        plain.seek(0)
        return plain


class _Index(io.BufferedReader):
    """`zipfile` reads an archive's whole index at once and makes an object of each line, so that read is bounded."""

    most: int | None = None

    def read(self, size: int | None = -1) -> bytes:
        if self.most and size and size > self.most:
            raise Damaged(f"it lists too many files (its index may have {self.most // 2**20} MB)")
        return super().read(size)


def _member_path(archive: File, name: str) -> str | None:
    parts = [part for part in name.replace("\\", "/").split("/")[:_DEEPEST_PATH] if part not in ("", ".", "..")]
    return "/".join([archive.path, *parts]) if parts else None


def _children(path: str, members: list[Node]) -> list[Node]:
    files = []
    folders: dict[str, list[Node]] = {}
    for member in members:
        name, is_deeper, _ = member.path[len(path) + 1 :].partition("/")
        if is_deeper:
            folders.setdefault(name, []).append(member)
        elif isinstance(member, Folder):
            folders.setdefault(name, [])
        else:
            files.append(member)
    inner = {f"{path}/{name}": inside for name, inside in folders.items()}
    return [*files, *(Folder(each, partial(_children, each, inside)) for each, inside in inner.items())]


def _read_zipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo, most: int) -> bytes:
    if member.flag_bits & 1:
        raise Damaged(f"{member.filename} is protected by a password")
    # With the other methods, `zipfile` expands all that it is given, however little is asked for.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Damaged(f"{member.filename} is not compressed in the usual way (deflate)")
    try:
        with archive.open(member) as stream:
            return stream.read(most)
    except (*_DAMAGE, NotImplementedError, OverflowError):
        raise Damaged(f"{member.filename} is damaged") from None


def _read_tarred(archive: tarfile.TarFile, member: tarfile.TarInfo, most: int) -> bytes:
    try:
        stream = archive.extractfile(member)
        return stream.read(min(most, member.size)) if stream else b""
    except _DAMAGE:
        raise Damaged(f"{member.name} is damaged") from None
