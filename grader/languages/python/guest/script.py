"""What a whole program meets at the end of its input, and as it exits."""

import atexit
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from types import ModuleType
from typing import NoReturn

from .answers import AnswerReader

_MOST_IDLE_READS = 100


class EndOfInput:
    """A program that has made its moves often asks for more: "Press Enter", or another size. That costs nothing."""

    def __init__(self, reader: AnswerReader, target_moves: int, finish: Callable[[], NoReturn]) -> None:
        self.came_after_moves = False
        """If so, the program has returned, however it ends."""
        self._reader = reader
        self._target_moves = target_moves
        self._finish = finish
        self._stated = 0
        self._idle_reads = 0

    def on_read(self) -> None:
        """Ends the run of a program that goes on asking, since it may catch every error."""
        stated = self._reader.stated
        if self._reader.is_input_unread or (self._target_moves and not stated):
            return
        self.came_after_moves = True
        self._idle_reads = self._idle_reads + 1 if stated == self._stated else 1
        self._stated = stated
        # One that has more moves to make may only be pausing between them.
        most_reads = 1 if stated >= self._target_moves else _MOST_IDLE_READS
        if self._idle_reads > most_reads:
            self._finish()


def flush_streams(module: ModuleType) -> None:
    """A program may keep a stream of its own on standard output, which would be flushed as it exits."""
    for value in list(vars(module).values()):
        if type(value) in (io.TextIOWrapper, io.BufferedWriter):
            with suppress(ValueError, OSError):  # It has been closed.
                value.flush()


def shut_down(module: ModuleType) -> None:
    """As Python does when a program ends: its exit functions run, and its objects are destroyed."""
    atexit._run_exitfuncs()
    with suppress(Exception):  # It may be closed, or anything at all.
        sys.stdout.flush()
    flush_streams(module)
    contents = vars(module)
    for name in [name for name, value in contents.items() if hasattr(type(value), "__del__")]:
        contents[name] = None
