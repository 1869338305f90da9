"""One live guest.

It runs on a thread of its own. That gives it a stack of known size, and leaves the calling thread free to hear Ctrl-C
and to watch the clock. A guest that overstays is abandoned: its next call to the host traps, and if it makes none its
fuel runs out.
"""

import os
import threading
from collections.abc import Callable
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple, NoReturn

from wasmtime import Engine, Store, WasmtimeError
from wasmtime.component import Component, Func, Linker

from grader.common.errors import GraderError
from grader.machines.machine import CHARACTER_FUEL, Deadline, Trap
from grader.machines.wasmtime import system
from grader.machines.wasmtime.engine import SMALL_RESERVATION, WASM_STACK_BYTES, is_cramped, load, new_engine
from grader.model.protocol import Stop

_THREAD_STACK_BYTES = WASM_STACK_BYTES + 6 * 2**20
_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C is not heard during a wait.

_Mailbox = SimpleQueue[Callable[[], None]]

_starting = threading.Lock()
_idle_threads: list[_Mailbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle_threads.clear)  # A forked child has none of its parent's threads.
_this_thread = threading.local()


class _Runtime(NamedTuple):
    engine: Engine
    component: Component
    linker: Linker


class WasmtimeMachine:
    def __init__(self, image: Callable[[], Path]) -> None:
        self._image = image
        self._runtime: _Runtime | None = None

    def prepare(self) -> bool:
        if self._runtime:
            return False
        with _starting:
            try:
                engine = new_engine()
                component = load(engine, self._image())
                linker = system.new_linker(engine, component, lambda: _this_thread.instance)
            except WasmtimeError as error:
                raise _could_not_start(error) from None
            self._runtime = self._runtime or _Runtime(engine, component, linker)
        return True

    def start(self, memory_bytes: int) -> "Instance":
        self.prepare()
        assert self._runtime
        if memory_bytes > SMALL_RESERVATION and is_cramped():
            raise GraderError(f"under this `ulimit -v`, limits.memory_mb may be {SMALL_RESERVATION // 2**20} at most")
        return Instance(self._runtime, memory_bytes)


def _could_not_start(error: BaseException) -> GraderError:
    said = " ".join(str(error).split())[-200:] or type(error).__name__
    advice = ". It needs about 2 GB of address space: see `ulimit -v`" if "mmap" in str(error) else ""
    return GraderError(f"the sandbox could not start ({said}){advice}")


def _new_thread() -> _Mailbox:
    """A thread that serves one instance after another. Starting one costs a tenth as much as grading a submission."""
    mailbox: _Mailbox = SimpleQueue()

    def serve_each() -> None:
        while True:
            mailbox.get()()
            _idle_threads.append(mailbox)

    usual = threading.stack_size(_THREAD_STACK_BYTES)
    try:
        threading.Thread(target=serve_each, name="grader-sandbox", daemon=True).start()
    except RuntimeError as error:
        raise _could_not_start(error) from None
    finally:
        threading.stack_size(usual)
    return mailbox


class Instance:
    def __init__(self, runtime: _Runtime, memory_bytes: int) -> None:
        self._runtime = runtime
        self._memory_bytes = memory_bytes
        self._requests: SimpleQueue[tuple[str, int] | None] = SimpleQueue()
        self._replies: SimpleQueue[str | BaseException] = SimpleQueue()
        self._stopped_by: Exception | None = None
        self._ticks = 0
        with _starting:
            (_idle_threads.pop() if _idle_threads else _new_thread()).put(self._serve)

    def call(self, request: str, fuel: int, on_message: Callable[[str], bool], *deadlines: Deadline) -> str:
        """`on_message` is called on the guest's thread."""
        self._on_message = on_message
        self._requests.put((request, fuel))
        while True:
            try:
                reply = self._replies.get(timeout=_WAKE_SECONDS)
            except Empty:
                for deadline in deadlines:
                    deadline.check()
            else:
                if isinstance(reply, BaseException):
                    raise reply
                return reply

    def close(self) -> None:
        self._stopped_by = self._stopped_by or Trap(Stop.DISMISSED)
        self._requests.put(None)

    # All that follows runs on the guest's thread.

    def _serve(self) -> None:
        _this_thread.instance = self
        try:
            with Store(self._runtime.engine) as self._store:
                run = self._instantiate()
                while job := self._requests.get():
                    self._replies.put(self._run(run, *job))
        except BaseException as error:
            # By now the store is closed, so its memory is back before the next instance asks for any.
            self._replies.put(error)

    def _instantiate(self) -> Func:
        try:
            self._store.set_limits(memory_size=self._memory_bytes)
            self._store.set_fuel(10**9)
            guest = self._runtime.linker.instantiate(self._store, self._runtime.component)
        except WasmtimeError as error:
            raise _could_not_start(error) from None
        run = guest.get_func(self._store, "run")
        assert run is not None
        return run

    def _run(self, run: Func, request: str, fuel: int) -> str:
        self.fuel, self._ticks = fuel, 0
        try:
            reply: str = run(self._store, request)
        except WasmtimeError as error:
            # Only the message tells traps apart, and its last line is wasmtime's own.
            cause = str(error).rstrip().rpartition("\n")[2]
            reason = Stop.CRASH
            if "all fuel consumed" in cause:
                reason = Stop.FUEL
            elif "call stack exhausted" in cause:
                reason = Stop.RECURSION
            raise self._stopped_by or Trap(reason) from None
        return reply

    @property
    def fuel(self) -> int:
        return int(self._store.get_fuel())

    @fuel.setter
    def fuel(self, amount: int) -> None:
        self._store.set_fuel(amount)

    def _stop(self, why: Exception) -> NoReturn:
        # wasmtime-py keeps other exceptions in one global that all threads share, so the reason is kept here.
        self._stopped_by = self._stopped_by or why
        raise WasmtimeError("stopped by the host")

    def charge(self, fuel: int) -> None:
        left = self.fuel - fuel
        if left < 0 or self._stopped_by:
            self._stop(Trap(Stop.FUEL))
        self.fuel = left

    def receive(self, message: str) -> None:
        try:
            go_on = self._on_message(message)
        except Exception as error:
            self._stop(error)
        if not go_on:
            self._stop(Trap(Stop.DISMISSED))
        self.charge(len(message) * CHARACTER_FUEL)

    def tick(self) -> int:
        self._ticks += 1
        return self._ticks * 10**6

    def block(self) -> None:
        self._stop(Trap(Stop.BLOCKED))

    def exit(self) -> None:
        self._stop(Trap(Stop.EXIT))
