"""Shows that a long build is alive. The compilers give no measure of how far they are, so this counts seconds."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_TERMINAL_SECONDS, _LOG_SECONDS = 1.0, 10.0


@contextmanager
def building(title: str, takes: str = "some seconds") -> Iterator[None]:
    """A terminal gets one line that counts up, and a log gets a new line now and then."""
    is_terminal = bool(sys.stderr and sys.stderr.isatty())
    started, has_ended = time.monotonic(), threading.Event()

    def count() -> None:
        while not has_ended.wait(_TERMINAL_SECONDS if is_terminal else _LOG_SECONDS):
            _say(f"  {time.monotonic() - started:.0f} s so far" + ("\r" if is_terminal else "\n"))

    _say(f"Building {title}. This happens once and takes {takes}...\n")
    counter = threading.Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        has_ended.set()
        counter.join()
        _say(f"{'':20}\r" * is_terminal)
    _say(f"{title[0].upper()}{title[1:]} is ready, after {time.monotonic() - started:.0f} s.\n")


def _say(text: str) -> None:
    if sys.stderr:
        with suppress(OSError, ValueError):  # Nobody is listening, which is no reason to stop building.
            print(text, end="", file=sys.stderr, flush=True)
