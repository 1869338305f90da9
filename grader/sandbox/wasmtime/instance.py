"""One live guest that is a component, on a thread of its own."""

import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from typing import NamedTuple, NoReturn

from wasmtime import Engine, Store, WasmtimeError
from wasmtime.component import Component, Func, Linker

from grader.core.words import Stop
from grader.sandbox.machine import CHARACTER_FUEL, Deadline, Trap
from grader.sandbox.wasmtime import system, threads
from grader.sandbox.wasmtime.engine import load, new_engine, reason_for, require_room

_preparing = threading.Lock()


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
        with _preparing:
            try:
                engine = new_engine()
                component = load(engine, self._image())
                linker = system.new_linker(engine, component, lambda: threads.current.guest)
            except WasmtimeError as error:
                raise threads.could_not_start(error) from None
            self._runtime = self._runtime or _Runtime(engine, component, linker)
        return True

    def start(self, memory_bytes: int) -> "Instance":
        self.prepare()
        assert self._runtime
        require_room(memory_bytes)
        return Instance(self._runtime, memory_bytes)


class Instance:
    def __init__(self, runtime: _Runtime, memory_bytes: int) -> None:
        self._runtime = runtime
        self._memory_bytes = memory_bytes
        self._requests: SimpleQueue[tuple[str, int] | None] = SimpleQueue()
        self._replies: SimpleQueue[str | BaseException] = SimpleQueue()
        self._stopped_by: Exception | None = None
        self._ticks = 0
        threads.start(self._serve)

    def call(self, request: str, fuel: int, on_message: Callable[[str], bool], *deadlines: Deadline) -> str:
        """`on_message` is called on the guest's thread."""
        self._on_message = on_message
        self._requests.put((request, fuel))
        return threads.wait(self._replies, deadlines)

    def close(self) -> None:
        self._stopped_by = self._stopped_by or Trap(Stop.DISMISSED)
        self._requests.put(None)

    # All that follows runs on the guest's thread.

    def _serve(self) -> None:
        threads.current.guest = self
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
            raise threads.could_not_start(error) from None
        run = guest.get_func(self._store, "run")
        assert run is not None
        return run

    def _run(self, run: Func, request: str, fuel: int) -> str:
        self.fuel, self._ticks = fuel, 0
        try:
            reply: str = run(self._store, request)
        except WasmtimeError as error:
            raise self._stopped_by or Trap(reason_for(error)) from None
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
