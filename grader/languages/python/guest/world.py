"""Makes the guest an ordinary Python, but one in which time and chance are the same on every run.

`prepare` runs once, before the snapshot. Under wasmtime, a module that is not imported by then does not exist.
"""

import atexit
import contextlib
import importlib
import io
import os
import posix
import random
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn

from . import stand_ins
from .console import Console
from .files import Files

# A little over Python's own 1,000, to make up for the grader's frames.
_RECURSION_LIMIT = 1100
# Deeper than this, recursion without end would fill the memory and be reported as the wrong thing.
_HIGHEST_RECURSION_LIMIT = 50_000
_EPOCH_NS = 1_700_000_000 * 10**9
_ENVIRONMENT = {b"HOME": b"/tmp", b"USER": b"student", b"PATH": b"", b"TERM": b"dumb"}
NEVER_USEFUL = {"__main__", "antigravity", "ensurepip", "idlelib", "test", "tkinter", "turtledemo"}


class Clock:
    """Sleeping moves it on at once. So does reading it, by a millisecond, so that waiting in a loop ends."""

    elapsed_ns = 0

    def read_ns(self) -> int:
        self.elapsed_ns += 10**6
        return self.elapsed_ns

    def sleep(self, seconds: float) -> None:
        if seconds < 0:
            raise ValueError("sleep length must be non-negative")
        self.elapsed_ns += int(seconds * 10**9)


class World:
    def __init__(self) -> None:
        self.on_exit: Callable[[int], NoReturn] = sys.exit
        """What `os._exit` does."""
        self._clock = Clock()
        self._entropy: random.Random | None = None
        self._set_recursion_limit = sys.setrecursionlimit

    def prepare(self, modules: Iterable[str]) -> None:
        self.console = Console(Files())
        self._replace_time()
        self._replace_chance()
        # The C version of datetime would read the clock behind `time`'s back.
        sys.modules.update(_datetime=None, _zoneinfo=None)  # type: ignore[call-overload]
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            _import_all(modules)
        stand_ins.install(self._clock.sleep)
        sys.setrecursionlimit = lambda limit: self._set_recursion_limit(min(limit + 100, _HIGHEST_RECURSION_LIMIT))
        os._exit = lambda status: self.on_exit(status)
        atexit._clear()  # The library's own have nothing to put in order here.
        sys.path.clear()
        sys.path_importer_cache.clear()
        os.environ.clear()

    def reset(self, sources: Mapping[str, str]) -> None:
        self.console.open(sources)
        self.on_exit = sys.exit
        self._clock.elapsed_ns = 0
        self._entropy = None
        sys.argv = ["solution.py"]  # The runtime empties these two when an instance starts.
        vars(os.environ)["_data"] = dict(_ENVIRONMENT)
        self._seed(0)
        self._set_recursion_limit(_RECURSION_LIMIT)

    def _replace_time(self) -> None:
        clock = self._clock

        def add_clock(name: str, zero_ns: int) -> None:
            setattr(time, f"{name}_ns", _plain(lambda *_: zero_ns + clock.read_ns()))
            setattr(time, name, _plain(lambda *_: (zero_ns + clock.read_ns()) / 10**9))

        for name in ("monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"):
            add_clock(name, 0)
        add_clock("time", _EPOCH_NS)
        time.sleep = clock.sleep  # type: ignore[assignment]

    def _replace_chance(self) -> None:
        def urandom(size: int) -> bytes:
            self._entropy = self._entropy or random.Random(1)
            return self._entropy.randbytes(size)

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, int.from_bytes(urandom(8), "big") if a is None else a, version)

        real_seed = random.Random.seed
        self._seed = random.seed
        os.urandom = random._urandom = urandom  # type: ignore[attr-defined]
        random.Random.seed = seed  # type: ignore[assignment]
        random.seed = random._inst.seed


def _plain(function: Callable[..., object]) -> object:
    """Like a built-in function, the result does not turn into a method when a class holds it."""
    return staticmethod(function)


def _import_all(names: Iterable[str]) -> None:
    for name in sorted(names):
        if name.rpartition(".")[2] in NEVER_USEFUL:
            continue
        try:
            module = importlib.import_module(name)
        except Exception:  # It needs something that WebAssembly lacks.
            continue
        for folder in getattr(module, "__path__", []):
            # By now `os` sees only the files in memory.
            stems = (entry.removesuffix(".py") for entry in posix.listdir(folder))
            _import_all(f"{name}.{stem}" for stem in stems if stem.isidentifier() and not stem.startswith("__"))
