"""The student's standard streams. Only the end of the output is kept, and a listener may be given all of it."""

import builtins
import io
import stat
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from .files import Device, Files, FileSystem

_KEPT_BYTES = 2000


class Console:
    def __init__(self, files: Files) -> None:
        self.listener: Callable[[bytes], None] | None = None
        """Hears what is written to standard output."""
        self.on_input: Callable[[bool], None] | None = None
        """Is told of each read that gets some input, and whether that was the last of it."""
        self.on_end_of_input: Callable[[], None] | None = None
        self.spare_lines: list[str] = []
        """What `input()` is given once the input has run out."""
        self.on_unanswered: Callable[[], None] | None = None
        """Is told when those have run out too."""
        self._files = files
        self.forget()
        self._keyboard = _Keyboard(self)
        self._devices = {0: self._keyboard, 1: _StandardOutput(self), 2: _StandardError(self)}
        self._new_streams()
        vars(builtins)["input"] = staticmethod(self._read_input)

    def _new_streams(self) -> None:
        self._input = self._new_input()
        self._output = _Text(_Outlet(self._files.system, 1), "utf-8", "backslashreplace")
        vars(self._output)["write"] = self._output.write  # Bound once, it is found sooner.
        self._errors = _Text(_Outlet(self._files.system, 2), "utf-8", "backslashreplace", write_through=True)

    def _new_input(self) -> io.TextIOWrapper:
        stream = io.TextIOWrapper(io.BufferedReader(_Typing(self._files.system, self._keyboard), 1024), "utf-8")
        vars(stream)["mode"] = "r"
        return stream

    def open(self, sources: Mapping[str, str]) -> None:
        """Start afresh, with no input, and no files but these."""
        self.listener = self.on_input = self.on_end_of_input = self.on_unanswered = None
        self._files.reset(self._devices, sources)
        streams = (self._input, self._output, self._errors)
        is_detached = not all(stream.buffer for stream in streams)
        if is_detached or self._input.closed or self._output.line_buffering:
            self._new_streams()
        elif self._keyboard.size:
            self._input = self._new_input()  # The old one may hold input that was never used.
        self._keyboard.type_in(b"")
        self.spare_lines = []
        io.TextIOWrapper.flush(self._output)
        self.forget()
        vars(sys).update(stdin=self._input, stdout=self._output, stderr=self._errors)
        vars(sys).update(__stdin__=self._input, __stdout__=self._output, __stderr__=self._errors)

    def note_output(self, names: dict[str, Any]) -> None:
        """Remember where `print` sends its text at this moment, in the module that has these names."""
        self._noted_output = sys.stdout, builtins.print, names.get("print")

    def take_back(self, names: dict[str, Any]) -> None:
        """From a demo that has not read all its input, or has captured the output since it was noted."""
        self.flush()
        self.on_unanswered = None
        self.spare_lines = []
        self._keyboard.type_in(b"")
        sys.stdin = self._input = self._new_input()
        stream, vars(builtins)["print"], own_print = self._noted_output
        if "print" in names:
            names["print"] = own_print or builtins.print
        if getattr(stream, "buffer", True) is not None:  # Otherwise the demo has detached it, to make a new one.
            sys.stdout = stream

    def forget(self) -> None:
        self._written = 0
        self._tail = b""

    def type_in(self, text: str) -> None:
        self._keyboard.type_in(text.encode())

    def buffer_by_line(self) -> None:
        """So that the listener hears each line while the code that printed it is still running."""
        if self._output.buffer:
            self._output.reconfigure(line_buffering=True)

    def keep(self, data: bytes) -> None:
        self._written += len(data)
        self._tail = (self._tail + data[-_KEPT_BYTES:])[-_KEPT_BYTES:]

    def drain(self) -> None:
        """Send on whatever `print` has held back."""
        for stream in (self._output, sys.stdout):
            # The student may have detached the first, and put anything in place of the second.
            if isinstance(stream, io.TextIOWrapper) and isinstance(stream.buffer, _Outlet):
                io.TextIOWrapper.flush(stream)

    def flush(self) -> None:
        """The same, and also for any stream that the student has opened."""
        self.drain()
        self._files.flush()

    def summary(self) -> dict[str, Any]:
        self.drain()
        return {"written": self._written, "printed": self._tail.decode("utf-8", "ignore")}

    def _read_input(self, prompt: object = "", /) -> str:
        """Stands for `input`, which would ask the real system whether descriptor 0 is a terminal."""
        sys.stdout.write(str(prompt))
        with suppress(Exception):  # As the built-in does, for a stream that cannot flush.
            sys.stdout.flush()
        line = sys.stdin.readline()
        if not line and self.spare_lines:
            line = self.spare_lines.pop()
        if not line:
            if self.on_unanswered:
                self.on_unanswered()
            raise EOFError("EOF when reading a line")
        return line.removesuffix("\n")


class _StandardOutput(Device):
    def __init__(self, console: Console) -> None:
        self._console = console

    def write(self, data: bytes) -> None:
        self._console.drain()  # As at a terminal, what was printed first comes first.
        self._console.keep(data)
        if self._console.listener:
            self._console.listener(data)


class _StandardError(_StandardOutput):
    def write(self, data: bytes) -> None:
        self._console.drain()
        self._console.keep(data)


class _Keyboard(Device):
    kind = stat.S_IFREG

    def __init__(self, console: Console) -> None:
        self._console = console
        self.type_in(b"")

    def type_in(self, data: bytes) -> None:
        self._unread = data
        self.size = len(data)

    def read(self, count: int) -> bytes:
        console = self._console
        console.flush()
        data, self._unread = self._unread[:count], self._unread[count:]
        console.keep(data)  # As a terminal shows it.
        if data and console.on_input:
            console.on_input(not self._unread)
        elif count and not data and console.on_end_of_input:
            console.on_end_of_input()
        return data

    def read_line(self, most: int) -> bytes:
        return self.read(min(most, self._unread.find(b"\n") + 1 or most))


class _Typing(io.RawIOBase):
    """Gives a line at a time, as a person would, so that each prompt is seen for what it is."""

    name = "<stdin>"
    mode = "rb"

    def __init__(self, system: FileSystem, keyboard: _Keyboard) -> None:
        self._system = system
        self._keyboard = keyboard

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 0

    def readinto(self, buffer: Any) -> int:
        line = self._keyboard.read_line(len(buffer))
        self._system.fstat(0)  # It fails if the program has closed the descriptor.
        buffer[: len(line)] = line
        return len(line)


class _Outlet(io.BufferedIOBase):
    """The bytes under standard output or standard error."""

    mode = "wb"

    def __init__(self, system: FileSystem, descriptor: int) -> None:
        self.name = "<stdout>" if descriptor == 1 else "<stderr>"
        self.raw = self
        self._system = system
        self._descriptor = descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """Stays open for the next case."""

    def write(self, data: Any) -> int:
        return self._system.write(self._descriptor, data)


class _Text(io.TextIOWrapper):
    # Nobody is watching, and an animation that flushes each character must not use up its fuel on that.
    flush = staticmethod(tuple)  # type: ignore[assignment]
    mode = "w"
    closed = False  # Every write asks, and `print` writes each of its arguments by itself.

    def detach(self) -> Any:
        super().flush()
        return super().detach()
