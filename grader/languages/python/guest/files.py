"""Files and descriptors that live in the guest's memory, and vanish with the case.

Each public method of `FileSystem` takes the place of the function of that name in `os`. Python's own `open`, in the
version that is written in Python, is built on those.
"""

import builtins
import errno
import io
import os
import posixpath
import stat
import tokenize
from collections.abc import Iterator, Mapping
from contextlib import suppress
from importlib import import_module
from typing import Any
from weakref import WeakSet

_TEMPORARY = "/tmp"
_DESCRIPTOR_NAMES = {"/dev/stdin": 0, "/dev/stdout": 1, "/dev/stderr": 2}


def _error(number: int, *path: object) -> OSError:
    return OSError(number, os.strerror(number), *path)


class Device:
    """Whatever a descriptor stands for. This one is /dev/null."""

    kind = stat.S_IFCHR
    size = 0

    def read(self, count: int) -> bytes:
        return b""

    def write(self, data: bytes) -> None:
        """It is thrown away."""

    def seek(self, offset: int, whence: int) -> int:
        raise _error(errno.ESPIPE)


class _OpenFile(Device):
    kind = stat.S_IFREG

    def __init__(self, content: bytearray, flags: int) -> None:
        self.content = content
        self._flags = flags
        self._position = 0

    @property
    def size(self) -> int:  # type: ignore[override]
        return len(self.content)

    def read(self, count: int) -> bytes:
        data = bytes(self.content[self._position : self._position + count])
        self._position += len(data)
        return data

    def write(self, data: bytes) -> None:
        start = self.size if self._flags & os.O_APPEND else self._position
        self.content += bytes(max(0, start - self.size))
        self._position = start + len(data)
        self.content[start : self._position] = data

    def seek(self, offset: int, whence: int) -> int:
        position = offset + (0, self._position, self.size)[whence]
        if position < 0:
            raise _error(errno.EINVAL)
        self._position = position
        return position


class FileSystem:
    def __init__(self) -> None:
        self._reset({}, {})

    def _reset(self, devices: Mapping[int, Device], sources: Mapping[str, str]) -> None:
        self._descriptors = dict(devices)
        self._sources = sources
        self._entries: dict[str, bytearray | None] = {}
        self._folder = "/"

    @property
    def _tree(self) -> dict[str, bytearray | None]:
        """Each file's content, and None for a folder. It begins with the submission's own files."""
        if not self._entries:
            self._entries = {"/": None, _TEMPORARY: None}
            for name, text in self._sources.items():
                path = posixpath.normpath(f"/{name}")
                self._entries[path] = bytearray(text.encode())
                while (path := posixpath.dirname(path)) not in self._entries:
                    self._entries[path] = None
        return self._entries

    def _full(self, path: Any) -> str:
        return posixpath.normpath(posixpath.join(self._folder, os.fsdecode(path))) if os.fspath(path) else ""

    def _existing(self, path: Any) -> str:
        if (full := self._full(path)) not in self._tree:
            raise _error(errno.ENOENT, os.fspath(path))
        return full

    def _existing_folder(self, path: Any) -> str:
        if self._tree[full := self._existing(path)] is not None:
            raise _error(errno.ENOTDIR, os.fspath(path))
        return full

    def _add(self, path: Any, content: bytearray | None) -> None:
        full = self._full(path)
        if full in self._tree:
            raise _error(errno.EEXIST, os.fspath(path))
        if self._tree.get(posixpath.dirname(full), b"") is not None:
            raise _error(errno.ENOENT, os.fspath(path))
        self._tree[full] = content

    def _content(self, path: Any) -> bytearray:
        if (content := self._tree[self._existing(path)]) is None:
            raise _error(errno.EISDIR, os.fspath(path))
        return content

    def _device(self, descriptor: int) -> Device:
        if descriptor not in self._descriptors:
            raise _error(errno.EBADF)
        return self._descriptors[descriptor]

    def _new_descriptor(self, device: Device) -> int:
        descriptor = max(2, *self._descriptors) + 1
        self._descriptors[descriptor] = device
        return descriptor

    # Descriptors

    def open(self, path: Any, flags: int, mode: int = 0o777, *, dir_fd: None = None) -> int:
        full = self._full(path)
        if full in _DESCRIPTOR_NAMES:
            return self.dup(_DESCRIPTOR_NAMES[full])
        if full == os.devnull:
            return self._new_descriptor(Device())
        if flags & os.O_CREAT and (flags & os.O_EXCL or full not in self._tree):
            self._add(path, bytearray())
        content = self._content(path)
        if flags & os.O_TRUNC:
            content.clear()
        return self._new_descriptor(_OpenFile(content, flags))

    def close(self, fd: int) -> None:
        self._device(fd)
        if fd not in (1, 2):  # These stay open, so that what was printed can still be read.
            del self._descriptors[fd]

    def dup(self, fd: int) -> int:
        return self._new_descriptor(self._device(fd))

    def dup2(self, fd: int, fd2: int, inheritable: bool = True) -> int:
        self._descriptors[fd2] = self._device(fd)
        return fd2

    def read(self, fd: int, count: int) -> bytes:
        return self._device(fd).read(count)

    def readinto(self, fd: int, buffer: Any) -> int:
        view = memoryview(buffer).cast("B")
        data = self.read(fd, len(view))
        view[: len(data)] = data
        return len(data)

    def write(self, fd: int, data: Any) -> int:
        copy = bytes(memoryview(data))
        self._device(fd).write(copy)
        return len(copy)

    def lseek(self, fd: int, offset: int, whence: int) -> int:
        return self._device(fd).seek(offset, whence)

    def ftruncate(self, fd: int, length: int) -> None:
        device = self._device(fd)
        if not isinstance(device, _OpenFile):
            raise _error(errno.EINVAL)
        device.content[:] = device.content[:length].ljust(length, b"\0")

    def fstat(self, fd: int) -> os.stat_result:
        device = self._device(fd)
        return _status(device.kind, device.size, 0)

    def fsync(self, fd: object) -> None:
        """There is no disk."""

    def isatty(self, fd: int) -> bool:
        return False

    def set_inheritable(self, fd: int, inheritable: bool) -> None:
        """There is no other process."""

    # Paths

    def stat(self, path: Any, *, dir_fd: None = None, follow_symlinks: bool = True) -> os.stat_result:
        if isinstance(path, int):
            return self.fstat(path)
        full = self._existing(path)
        content, number = self._tree[full], list(self._tree).index(full)
        return _status(stat.S_IFDIR, 0, number) if content is None else _status(stat.S_IFREG, len(content), number)

    lstat = stat

    def access(self, path: Any, mode: int, **options: object) -> bool:
        return self._full(path) in self._tree

    def utime(self, path: Any, *values: object, **options: object) -> None:
        """Times and permissions are not kept."""
        self._existing(path)

    chmod = utime

    def getcwd(self) -> str:
        return self._folder

    def chdir(self, path: Any) -> None:
        self._folder = self._existing_folder(path)

    def mkdir(self, path: Any, mode: int = 0o777, *, dir_fd: None = None) -> None:
        self._add(path, None)

    def listdir(self, path: Any = ".") -> list[str]:
        folder = self._existing_folder(path)
        return [name for parent, name in map(posixpath.split, self._tree) if parent == folder and name]

    def scandir(self, path: Any = ".") -> "_Listing":
        return _Listing([_Entry(os.fspath(path), name) for name in self.listdir(path)])

    def remove(self, path: Any, *, dir_fd: None = None) -> None:
        self._content(path)
        del self._tree[self._full(path)]

    unlink = remove

    def rmdir(self, path: Any, *, dir_fd: None = None) -> None:
        if self.listdir(path):
            raise _error(errno.ENOTEMPTY, os.fspath(path))
        del self._tree[self._full(path)]

    def rename(self, source: Any, target: Any, **options: object) -> None:
        old, new = self._existing(source), self._full(target)
        self._existing_folder(posixpath.dirname(new))
        for path in [path for path in self._tree if f"{path}/".startswith(f"{old}/")]:
            self._tree[new + path.removeprefix(old)] = self._tree.pop(path)

    replace = rename


class Files:
    """Puts a FileSystem in the place of the real one. Make it before any module that keeps `os`'s functions."""

    def __init__(self) -> None:
        self.system = FileSystem()
        self._streams: WeakSet[Any] = WeakSet()
        for name in vars(FileSystem):
            if not name.startswith("_"):
                setattr(os, name, getattr(self.system, name))
        in_python = import_module("_pyio")
        # Only the lowest layer need be ours. The layers over it are many times quicker in C.
        for name in ("BufferedReader", "BufferedWriter", "BufferedRandom", "TextIOWrapper"):
            setattr(in_python, name, getattr(io, name))

        def open_file(*arguments: Any, **options: Any) -> Any:
            stream = in_python.open(*arguments, **options)
            self._streams.add(stream)
            return stream

        # Like the built-in function, a static method stays as it is when a class holds it.
        vars(builtins)["open"] = vars(io)["open"] = staticmethod(open_file)
        vars(tokenize)["_builtin_open"] = open_file  # It was imported before this, and reads source files.
        vars(io)["FileIO"] = in_python.FileIO

    def reset(self, devices: Mapping[int, Device], sources: Mapping[str, str]) -> None:
        self.system._reset(devices, sources)

    def flush(self) -> None:
        """As happens when a program exits."""
        if self._streams:
            for stream in list(self._streams):
                with suppress(ValueError, OSError):  # It has been closed.
                    stream.flush()


class _Entry:
    """What `os.scandir` lists."""

    def __init__(self, folder: str, name: str) -> None:
        self.name = name
        self.path = posixpath.join(folder, name)

    def __fspath__(self) -> str:
        return self.path

    def stat(self, *, follow_symlinks: bool = True) -> os.stat_result:
        return os.stat(self.path)  # noqa: PTH116

    def is_dir(self, *, follow_symlinks: bool = True) -> bool:
        return stat.S_ISDIR(self.stat().st_mode)

    def is_file(self, *, follow_symlinks: bool = True) -> bool:
        return not self.is_dir()

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Listing:
    def __init__(self, entries: list[_Entry]) -> None:
        self._entries = iter(entries)

    def __iter__(self) -> Iterator[_Entry]:
        return self._entries

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> "_Listing":
        return self

    def __exit__(self, *_: object) -> None:
        """Nothing is open."""

    close = __exit__


def _status(kind: int, size: int, number: int) -> os.stat_result:
    times = dict.fromkeys(("st_atime_ns", "st_mtime_ns", "st_ctime_ns"), 0)
    return os.stat_result((kind | 0o755, number, 1, 1, 0, 0, size, 0, 0, 0), {"st_blksize": 4096, **times})
