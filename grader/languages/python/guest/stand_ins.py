"""What a sandbox lacks, and students' programs use: each either does the harmless thing, or says that it is absent."""

import os
import re
import sys
import time
import types
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_CLEARING = {"clear", "cls", "reset"}


def install(sleep: Callable[[float], None]) -> None:
    _allow_clearing_the_screen()
    _stand_in_for_jupyter()
    _stand_in_for_resource()
    _stand_in_for_the_user()
    _never_ring_an_alarm()
    _keep_databases_in_memory()
    _run_threads_at_once()
    _refuse_the_network()
    _give_asyncio_a_loop(sleep)
    sys.breakpointhook = sys.modules["pdb"].set_trace = lambda *arguments, **options: None  # type: ignore[attr-defined]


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
    os.get_terminal_size = lambda fd=1: os.terminal_size((80, 24))


def _stand_in_for_jupyter() -> None:
    """Showing things is only printing, which costs no marks."""
    notebook, display = types.ModuleType("IPython"), types.ModuleType("IPython.display")
    vars(display).update(dict.fromkeys(("HTML", "Markdown", "Latex", "SVG"), str))
    vars(display).update(clear_output=lambda wait=False: None, display=lambda *values, **_: print(*values))
    vars(notebook).update(__path__=[], display=display)
    sys.modules.update({"IPython": notebook, "IPython.display": display})


def _stand_in_for_resource() -> None:
    """Contest programs raise their limits. Here there are none to raise."""
    resource = sys.modules["resource"] = types.ModuleType("resource")
    limits = ("CPU", "FSIZE", "DATA", "STACK", "CORE", "RSS", "NPROC", "NOFILE", "MEMLOCK", "AS")
    vars(resource).update({f"RLIMIT_{name}": number for number, name in enumerate(limits)})
    vars(resource).update(RLIM_INFINITY=-1, RUSAGE_SELF=0, error=OSError)
    vars(resource).update(getrlimit=lambda limit: (-1, -1), setrlimit=lambda limit, values: None)
    vars(resource)["getrusage"] = lambda who: types.SimpleNamespace(ru_utime=0.0, ru_stime=0.0, ru_maxrss=0)


def _stand_in_for_the_user() -> None:
    import getpass
    import posixpath

    getpass.getuser = lambda: "student"
    vars(posixpath)["expanduser"] = lambda path: re.sub("^~", "/tmp", os.fsdecode(path))


def _never_ring_an_alarm() -> None:
    import signal

    vars(signal).update(SIGALRM=signal.SIGTERM, ITIMER_REAL=0)
    vars(signal).update(alarm=lambda seconds: 0, setitimer=lambda *arguments: (0.0, 0.0))


def _keep_databases_in_memory() -> None:
    """SQLite opens files by itself, so it cannot see those in memory."""
    with suppress(ImportError):  # A browser's Python may lack it.
        import sqlite3

        real_connect = sqlite3.connect
        keepers: dict[str, object] = {}  # A database in memory lasts only while some connection to it is open.

        def connect(database: Any, *arguments: Any, **options: Any) -> Any:
            if database not in ("", ":memory:") and not options.get("uri"):
                database = f"file:/{os.fsencode(database).hex()}?vfs=memdb"
                options["uri"] = True
                keepers[database] = keepers.get(database) or real_connect(database, uri=True)
            return real_connect(database, *arguments, **options)

        vars(sqlite3)["connect"] = connect


class _CannotWait(RuntimeError):
    """Passes through a thread's `start`, since the thread could not have ended so in ordinary Python."""


def _run_threads_at_once() -> None:
    """There is only one thread, so another runs to its end as soon as it is started."""
    import threading
    from concurrent.futures import Future, ThreadPoolExecutor

    def start(thread: Any) -> None:
        if thread._started.is_set():
            raise RuntimeError("threads can only be started once")
        thread._started.set()
        try:
            thread.run()
        except _CannotWait:
            raise
        except (Exception, SystemExit):
            thread._invoke_excepthook(thread)

    def submit(pool: object, function: Callable[..., object], /, *arguments: object, **options: object) -> Any:
        future: Future[object] = Future()
        try:
            future.set_result(function(*arguments, **options))
        except Exception as error:
            future.set_exception(error)
        return future

    def wait(condition: Any, timeout: float | None = None) -> bool:
        if timeout is None:
            raise _CannotWait("waiting for another thread is not available in the grader")
        time.sleep(max(timeout, 0))
        return False

    threading.Condition.wait = wait  # type: ignore[method-assign, assignment]
    threading.Thread.start = start  # type: ignore[method-assign, assignment]
    threading.Thread.join = lambda self, timeout=None: None  # type: ignore[method-assign]
    threading.Thread.is_alive = lambda self: self is threading.main_thread()  # type: ignore[method-assign]
    threading.stack_size = lambda size=0: 0
    ThreadPoolExecutor.submit = submit  # type: ignore[method-assign]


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


def _give_asyncio_a_loop(sleep: Callable[[float], None]) -> None:
    """The usual event loop needs sockets. This one only runs tasks and timers."""
    import asyncio

    class Selector:
        def select(self, timeout: float | None) -> list[object]:
            sleep(timeout or 0)
            return []

    class Loop(asyncio.BaseEventLoop):
        _selector = Selector()

        def _process_events(self, events: object) -> None:
            """There are none."""

        def _write_to_self(self) -> None:
            """There is no other thread to wake."""

    asyncio.events._get_event_loop_policy()._loop_factory = Loop  # type: ignore[attr-defined]
