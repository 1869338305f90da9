"""The student's standard streams: no input, and output of which only the end is kept."""

import io
import sys
from typing import Any

_KEPT_BYTES = 2000


class _Text(io.TextIOWrapper):
    # Nobody is watching, and an animation that flushes each character must not use up its fuel on that.
    flush = staticmethod(tuple)  # type: ignore[assignment]

    def detach(self) -> Any:
        super().flush()
        return super().detach()


class Console(io.BufferedIOBase):
    name = "<stdout>"

    def __init__(self) -> None:
        self._new_streams()
        self.open()

    def _new_streams(self) -> None:
        self._text = _Text(self, "utf-8", "backslashreplace")
        self._input = io.TextIOWrapper(io.BytesIO(), "utf-8")

    def open(self) -> None:
        """Start afresh. The object stays the same, as a logging handler from an earlier case may still hold it."""
        if self._text.buffer is not self or self._input.buffer is None or self._input.closed:
            self._new_streams()
        io.TextIOWrapper.flush(self._text)
        self.written = 0
        self._tail = b""
        sys.stdout = sys.stderr = sys.__stdout__ = sys.__stderr__ = self._text  # type: ignore[misc]
        sys.stdin = sys.__stdin__ = self._input  # type: ignore[misc]

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open for the next case."""

    def write(self, data: Any) -> int:
        self.written += len(data)
        self._tail = (self._tail + data[-_KEPT_BYTES:])[-_KEPT_BYTES:]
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
