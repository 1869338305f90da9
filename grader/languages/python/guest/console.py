"""The student's standard streams. Only the end of the output is kept, and a listener may be given all of it."""

import io
import sys
from collections.abc import Callable
from typing import Any

_KEPT_BYTES = 2000


class _Text(io.TextIOWrapper):
    # Nobody is watching, and an animation that flushes each character must not use up its fuel on that.
    flush = staticmethod(tuple)  # type: ignore[assignment]
    closed = False  # Every write asks, and `print` writes each of its arguments by itself.

    def detach(self) -> Any:
        super().flush()
        return super().detach()


class _Keyboard(io.BufferedIOBase):
    """Gives a line at a time, as a person would."""

    name = "<stdin>"

    def __init__(self, text: str, on_line: Callable[[bytes, bool], None]) -> None:
        self._lines = text.encode().splitlines(keepends=True)
        self._on_line = on_line

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        line = self._lines.pop(0) if self._lines else b""
        self._on_line(line, not self._lines)
        return line

    def read(self, size: int | None = -1) -> bytes:
        return b"".join(iter(self.read1, b""))

    def readline(self, size: int | None = -1) -> bytes:
        return self.read1()


class _Aside(io.TextIOBase):
    """Standard error, where it must not be taken for the answer."""

    def __init__(self, console: "Console") -> None:
        self._console = console

    def write(self, text: str) -> int:
        self._console.drain()
        self._console.keep(text.encode(errors="backslashreplace"))
        return len(text)


class Console(io.BufferedIOBase):
    name = "<stdout>"

    def __init__(self) -> None:
        self.listener: Callable[[bytes], None] | None = None
        self._new_streams()
        self.open()

    def _new_streams(self) -> None:
        self._text = _Text(self, "utf-8", "backslashreplace")
        vars(self._text)["write"] = self._text.write
        self._input = io.TextIOWrapper(io.BytesIO(), "utf-8")

    def open(self) -> None:
        """Start afresh. The object stays the same, as a logging handler from an earlier case may still hold it."""
        self.listener = None
        if self._text.buffer is not self or self._text.write_through or not self._input.buffer or self._input.closed:
            self._new_streams()
        io.TextIOWrapper.flush(self._text)
        self.written = 0
        self._tail = b""
        sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = self._text  # type: ignore[misc]
        sys.stdin = sys.__stdin__ = self._input  # type: ignore[misc]

    def set_errors_aside(self) -> None:
        sys.stderr = sys.__stderr__ = _Aside(self)  # type: ignore[misc, assignment]

    def stop_buffering(self) -> None:
        """So that the listener hears each line while the code that printed it is still running."""
        if self._text.buffer is self:
            self._text.reconfigure(write_through=True)

    def type_in(self, text: str, on_read: Callable[[bool], None]) -> None:
        """`on_read` is told whether that was the last of the input."""

        def on_line(line: bytes, is_last: bool) -> None:
            self.drain()
            if line:
                self.keep(line)  # As a terminal shows it.
                on_read(is_last)

        sys.stdin = sys.__stdin__ = io.TextIOWrapper(_Keyboard(text, on_line), "utf-8")  # type: ignore[misc]

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open for the next case."""

    def keep(self, data: Any) -> None:
        self.written += len(data)
        self._tail = (self._tail + data[-_KEPT_BYTES:])[-_KEPT_BYTES:]

    def write(self, data: Any) -> int:
        self.keep(data)
        if self.listener:
            self.listener(bytes(data))
        return len(data)

    def drain(self) -> int:
        """How many bytes have been printed."""
        for stream in (self._text, sys.stdout):
            # The student may have detached the first and put anything in place of the second.
            if isinstance(stream, io.TextIOWrapper) and stream.buffer is self:
                io.TextIOWrapper.flush(stream)
        return self.written

    def summary(self) -> dict[str, Any]:
        return {"written": self.drain(), "printed": self._tail.decode("utf-8", "ignore")}
