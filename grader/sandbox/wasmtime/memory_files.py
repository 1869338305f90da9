"""WASI for a command, answered from files in memory. No file, clock or variable of the host's is behind any of it."""

import posixpath
import struct
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass

_BAD_FILE, _INVALID, _NO_SUCH_FILE, _NO_SPACE, _NOT_SEEKABLE = 8, 28, 44, 51, 70
_DEVICE, _FOLDER, _FILE = 2, 3, 4
_ROOT = 3
_CREATE = 1
_MOST_WRITTEN_BYTES = 80 * 2**20

Content = bytes | bytearray | memoryview


def folders_of(paths: "Mapping[str, object]") -> set[str]:
    folders = {"/"}
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


@dataclass
class _Open:
    path: str
    position: int = 0


class MemoryFiles:
    """Each public method is the WASI function of that name, and returns its error number."""

    memory: Callable[[], memoryview]

    def __init__(self, words: list[str], files: Mapping[str, Content], folders: set[str]) -> None:
        self.written = {"stdout": bytearray(), "stderr": bytearray()}
        self.status: int | None = None
        self.is_full = False
        self._words = [word.encode() + b"\0" for word in words]
        self._files = files
        self._folders = folders
        self._open = {0: _Open("stdin"), 1: _Open("stdout"), 2: _Open("stderr"), _ROOT: _Open("/")}
        self._opened = _ROOT

    def _put(self, address: int, layout: str, *values: int | bytes) -> int:
        struct.pack_into(f"<{layout}", self.memory(), address, *values)
        return 0

    def _path(self, address: int, length: int) -> str:
        name = str(self.memory()[address : address + length], "utf-8", "replace")
        return posixpath.normpath(f"/{name.lstrip('/')}")

    def _content(self, path: str) -> Content | None:
        return self.written[path] if path in self.written else self._files.get(path)

    def _kind(self, path: str) -> int:
        return _FOLDER if path in self._folders else _FILE if path.startswith("/") else _DEVICE

    def _stat(self, path: str, result: int) -> int:
        if (content := self._content(path)) is None and self._kind(path) == _FILE:
            return _NO_SUCH_FILE
        # Two paths with one number would be taken for one file.
        number = zlib.crc32(path.encode()) << 32 | zlib.adler32(path.encode())
        return self._put(result, "8Q", 1, number, self._kind(path), 1, len(content or b""), 0, 0, 0)

    def _pieces(self, vectors: int, count: int) -> list[memoryview]:
        memory = self.memory()
        spans = struct.iter_unpack("<II", memory[vectors : vectors + 8 * count])
        return [memory[start : start + length] for start, length in spans]

    def _read(self, file: int, vectors: int, count: int, position: int) -> int:
        content, start = self._content(self._open[file].path) or b"", position
        for piece in self._pieces(vectors, count):
            part = content[position : position + len(piece)]
            piece[: len(part)] = part
            position += len(part)
        return position - start

    def _make_room(self, file: int, size: int) -> bytearray | None:
        content = self.written.get(self._open[file].path)
        self.is_full |= size > _MOST_WRITTEN_BYTES
        if content is None or self.is_full:
            return None
        content += bytes(max(0, size - len(content)))
        return content

    def args_sizes_get(self, count: int, size: int) -> int:
        return self._put(count, "I", len(self._words)) + self._put(size, "I", sum(map(len, self._words)))

    def args_get(self, pointers: int, text: int) -> int:
        for place, word in enumerate(self._words):
            self._put(pointers + 4 * place, "I", text)
            self._put(text, f"{len(word)}s", word)
            text += len(word)
        return 0

    def environ_sizes_get(self, count: int, size: int) -> int:
        return self._put(count, "I", 0) + self._put(size, "I", 0)

    def clock_time_get(self, clock: int, precision: int, result: int) -> int:
        return self._put(result, "Q", 1_700_000_000 * 10**9)

    def random_get(self, start: int, length: int) -> int:
        return 0

    def proc_exit(self, status: int) -> None:
        """The guest traps as soon as this returns."""
        self.status = status

    def fd_prestat_get(self, file: int, result: int) -> int:
        return self._put(result, "II", 0, 1) if file == _ROOT else _BAD_FILE

    def fd_prestat_dir_name(self, file: int, result: int, length: int) -> int:
        return self._put(result, "c", b"/")

    def fd_fdstat_get(self, file: int, result: int) -> int:
        return self._put(result, "3Q", self._kind(self._open[file].path), 2**64 - 1, 2**64 - 1)

    def fd_filestat_get(self, file: int, result: int) -> int:
        return self._stat(self._open[file].path, result)

    def fd_filestat_set_size(self, file: int, size: int) -> int:
        return _NO_SPACE if self._make_room(file, size) is None else 0

    def fd_close(self, file: int) -> int:
        del self._open[file]
        return 0

    def fd_read(self, file: int, vectors: int, count: int, result: int) -> int:
        length = self._read(file, vectors, count, self._open[file].position)
        self._open[file].position += length
        return self._put(result, "I", length)

    def fd_pread(self, file: int, vectors: int, count: int, position: int, result: int) -> int:
        return self._put(result, "I", self._read(file, vectors, count, position))

    def fd_seek(self, file: int, offset: int, whence: int, result: int) -> int:
        opened = self._open[file]
        if self._kind(opened.path) == _DEVICE:
            return _NOT_SEEKABLE
        opened.position = offset + (0, opened.position, len(self._content(opened.path) or b""))[whence]
        return self._put(result, "Q", opened.position)

    def fd_write(self, file: int, vectors: int, count: int, result: int) -> int:
        opened, data = self._open[file], b"".join(self._pieces(vectors, count))
        if (content := self._make_room(file, opened.position + len(data))) is None:
            return _NO_SPACE
        content[opened.position : opened.position + len(data)] = data
        opened.position += len(data)
        return self._put(result, "I", len(data))

    def path_filestat_get(self, folder: int, flags: int, address: int, length: int, result: int) -> int:
        return self._stat(self._path(address, length), result)

    def path_open(self, folder: int, follow: int, address: int, length: int, flags: int, *rest: int) -> int:
        path = self._path(address, length)
        if flags & _CREATE:
            self.written[path] = bytearray()
        elif self._content(path) is None and path not in self._folders:
            return _NO_SUCH_FILE
        self._opened += 1
        self._open[self._opened] = _Open(path)
        return self._put(rest[-1], "I", self._opened)

    def path_readlink(self, *_: int) -> int:
        return _INVALID

    def path_rename(self, folder: int, address: int, length: int, other: int, new_address: int, new_length: int) -> int:
        self.written[self._path(new_address, new_length)] = self.written.pop(self._path(address, length))
        return 0

    def answer(self, name: str, arguments: tuple[int, ...]) -> int | None:
        """Any other function is refused, and so is a call that makes no sense."""
        try:
            result: int | None = getattr(self, name)(*arguments) if hasattr(self, name) else _NO_SUCH_FILE
        except (LookupError, struct.error):
            return _BAD_FILE
        return result
