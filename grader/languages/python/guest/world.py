"""Makes the guest an ordinary Python, but one in which time and chance are the same on every run.

`prepare` runs once, before the snapshot. Under wasmtime, a module that is not imported by then does not exist.
"""

import builtins
import contextlib
import importlib
import io
import os
import pkgutil
import random
import re
import sys
import time
import types
import warnings
from collections.abc import Callable, Iterable
from typing import Any

# A little over Python's own 1,000, to make up for the grader's frames.
_RECURSION_LIMIT = 1100
# Deeper than this, recursion without end would fill the memory and be reported as the wrong thing.
_HIGHEST_RECURSION_LIMIT = 50_000
_EPOCH_NS = 1_700_000_000 * 10**9
_CLEARING = {"clear", "cls", "reset"}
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
        self._clock = Clock()
        self._entropy: random.Random | None = None
        self._set_recursion_limit = sys.setrecursionlimit

    def prepare(self, modules: Iterable[str]) -> None:
        self._replace_time()
        self._replace_chance()
        # The C version of datetime would read the clock behind `time`'s back.
        sys.modules.update(_datetime=None, _zoneinfo=None)  # type: ignore[call-overload]
        with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
            warnings.simplefilter("ignore")
            _import_all(modules)
        _allow_clearing_the_screen()
        _stand_in_for_jupyter()
        _refuse_the_network()
        _allow_harmless_output()
        _give_asyncio_a_loop(self._clock)
        sys.setrecursionlimit = lambda limit: self._set_recursion_limit(min(limit + 100, _HIGHEST_RECURSION_LIMIT))
        sys.breakpointhook = sys.modules["pdb"].set_trace = lambda *arguments, **options: None  # type: ignore[attr-defined]
        sys.path.clear()
        sys.path_importer_cache.clear()
        os.environ.clear()

    def reset(self) -> None:
        self._clock.elapsed_ns = 0
        self._entropy = None
        sys.argv = ["solution.py"]  # The runtime empties it when an instance starts.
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
        _import_all(found.name for found in pkgutil.iter_modules(getattr(module, "__path__", []), f"{name}."))


def _allow_clearing_the_screen() -> None:
    """There are no processes, but the usual ways to clear a screen do nothing rather than fail."""
    import subprocess

    def clears(command: object) -> bool:
        words = set(re.findall(r"\w+", str(command)))
        return bool(words & _CLEARING) and words <= _CLEARING | {"cmd", "c", "tput"}

    def start(process: Any, args: object, *more: Any, **options: Any) -> None:
        if not clears(args):
            no_processes()
        vars(process).update(args=args, returncode=0, stdin=None, stdout=None, stderr=None, pid=0)
        vars(process).update(_communication_started=False, _sigint_wait_secs=0)

    def no_processes(*arguments: object) -> Any:
        raise OSError("other processes are not available in the grader")

    for name in ("fork", "pipe", "execv"):
        setattr(os, name, no_processes)
    subprocess.Popen.__init__ = start  # type: ignore[method-assign, assignment]
    os.system = lambda command: 0 if clears(command) else 127
    os.isatty = lambda fd: False
    os.get_terminal_size = lambda fd=1: os.terminal_size((80, 24))


def _stand_in_for_jupyter() -> None:
    """Showing things is only printing, which costs no marks."""
    notebook, display = types.ModuleType("IPython"), types.ModuleType("IPython.display")
    vars(display).update(dict.fromkeys(("HTML", "Markdown", "Latex", "SVG"), str))
    vars(display).update(clear_output=lambda wait=False: None, display=lambda *values, **_: print(*values))
    vars(notebook).update(__path__=[], display=display)
    sys.modules.update({"IPython": notebook, "IPython.display": display})


def _allow_harmless_output() -> None:
    """Printing never costs marks, even by file number or into the null device."""
    real_open = builtins.open

    def open_file(file: Any, mode: str = "r", *more: Any, **options: Any) -> Any:
        if file in (0, "/dev/stdin") and not isinstance(sys.__stdin__.buffer, io.BytesIO):  # type: ignore[union-attr]
            return sys.__stdin__.buffer if "b" in mode else sys.__stdin__  # type: ignore[union-attr]
        if file in (1, 2, os.devnull):
            stream = sys.__stdout__.buffer if file != os.devnull else io.BytesIO()  # type: ignore[union-attr]
            return stream if "b" in mode else io.TextIOWrapper(stream, "utf-8", write_through=True)
        return real_open(file, mode, *more, **options)

    builtins.open = io.open = _plain(open_file)  # type: ignore[assignment]
    os.write = lambda fd, data: open_file(fd, "wb").write(data)


def _refuse_the_network() -> None:
    """The host offers no network. This only turns the trap of reaching for one into an error that says so."""
    import _socket
    import socket

    def refuse(*arguments: object, **options: object) -> Any:
        raise PermissionError("the network is not available in the grader")

    socket.socket.__init__ = refuse  # type: ignore[method-assign]
    for module in (socket, _socket):
        for name in ("getaddrinfo", "getnameinfo", "gethostbyname", "gethostbyname_ex", "gethostbyaddr"):
            setattr(module, name, refuse)


def _give_asyncio_a_loop(clock: Clock) -> None:
    """The usual event loop needs sockets. This one only runs tasks and timers."""
    import asyncio

    class Selector:
        def select(self, timeout: float | None) -> list[object]:
            clock.sleep(timeout or 0)
            return []

    class Loop(asyncio.BaseEventLoop):
        _selector = Selector()

        def _process_events(self, events: object) -> None:
            """There are none."""

        def _write_to_self(self) -> None:
            """There is no other thread to wake."""

    asyncio.events._get_event_loop_policy()._loop_factory = Loop  # type: ignore[attr-defined]
