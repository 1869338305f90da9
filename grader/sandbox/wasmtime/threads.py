"""The threads that guests run on.

A thread of its own gives a guest a stack of known size, and leaves the calling thread free to hear Ctrl-C and to watch
the clock. A guest that overstays is abandoned: its next call to the host traps, and if it makes none its fuel runs out.
"""

import os
import threading
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from grader.common.errors import GraderError
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.engine import WASM_STACK_BYTES

_STACK_BYTES = WASM_STACK_BYTES + 6 * 2**20
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C is not heard during a wait.

Result = TypeVar("Result")
_Mailbox = SimpleQueue[Callable[[], None]]

_starting = threading.Lock()
_idle: list[_Mailbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # A forked child has none of its parent's threads.
current: Any = threading.local()
"""Its `guest` is the one that this thread runs. Host functions are made once, and find their caller here."""


def start(work: Callable[[], None]) -> None:
    with _starting:
        (_idle.pop() if _idle else _new_thread()).put(work)


def wait(replies: "SimpleQueue[Result | BaseException]", deadlines: tuple[Deadline, ...]) -> Result:
    while True:
        try:
            reply = replies.get(timeout=_WAKE_SECONDS)
        except Empty:
            for deadline in deadlines:
                deadline.check()
        else:
            if isinstance(reply, BaseException):
                raise reply
            return reply


def run(work: Callable[[], Result], *deadlines: Deadline) -> Result:
    replies: SimpleQueue[Result | BaseException] = SimpleQueue()

    def serve() -> None:
        try:
            replies.put(work())
        except BaseException as error:
            replies.put(error)

    start(serve)
    return wait(replies, deadlines)


def could_not_start(error: BaseException) -> GraderError:
    said = " ".join(str(error).split())[-200:] or type(error).__name__
    advice = ". It needs about 2 GB of address space: see `ulimit -v`" if "mmap" in str(error) else ""
    return GraderError(f"the sandbox could not start ({said}){advice}")


def _new_thread() -> _Mailbox:
    """A thread that serves one instance after another. Starting one costs a tenth as much as grading a submission."""
    mailbox: _Mailbox = SimpleQueue()

    def serve_each() -> None:
        while True:
            mailbox.get()()
            _idle.append(mailbox)

    usual = threading.stack_size(_STACK_BYTES)
    try:
        threading.Thread(target=serve_each, name="grader-sandbox", daemon=True).start()
    except RuntimeError as error:
        raise could_not_start(error) from None
    finally:
        threading.stack_size(usual)
    return mailbox
