"""Runs a module that a student's code has shaped. It can call one function, `emit`; any other import is a trap."""

import ctypes
from collections.abc import Callable
from functools import cache, partial
from typing import Protocol

import wasmtime

from grader.core.words import Stop
from grader.sandbox.machine import CALL_FUEL, Deadline
from grader.sandbox.wasmtime import threads
from grader.sandbox.wasmtime.engine import SINGLE_PASS, new_engine, reason_for, require_room

OUR_FAULTS = ("called a function through a pointer of another type", "asked the system for something that is not here")
"""What stops a program in WebAssembly, and might not on an ordinary computer."""
_FAULTS = {
    "indirect call type mismatch": OUR_FAULTS[0],
    "unknown import": OUR_FAULTS[1],
    "integer overflow": "divided the smallest int by -1",
    "out of bounds memory access": "used a pointer that points outside its memory",
}


class Unfit(Exception):
    """The module is not one that the grader's own runtime is part of."""


class Host(Protocol):
    """What a run talks to. It is called on the guest's thread."""

    def start(self, instance: "Instance") -> None:
        """Give it its fuel and its request."""

    def on_event(self, event: int) -> bool:
        """False stops the guest."""

    def on_stop(self, stop: Stop, fault: str) -> None:
        """The last look at its memory."""


@cache
def _engine() -> wasmtime.Engine:
    return new_engine(SINGLE_PASS)


def memory_of(store: wasmtime.Store, memory: object) -> Callable[[], memoryview]:
    """Good until the store is closed. A memory grows, but never moves."""
    if not isinstance(memory, wasmtime.Memory):
        raise Unfit
    whole = memoryview((ctypes.c_ubyte * (2**32 - 1)).from_address(ctypes.addressof(memory.data_ptr(store).contents)))
    return lambda: whole.cast("B")[: memory.data_len(store)]


class Module:
    def __init__(self, wasm: bytes) -> None:
        try:
            self._module = wasmtime.Module(_engine(), wasm)
            linker = wasmtime.Linker(_engine())
            linker.define_func("grader", "emit", wasmtime.FuncType([wasmtime.ValType.i32()], []), _emit)
            linker.define_unknown_imports_as_traps(self._module)
            self._linked = linker.instantiate_pre(self._module)
        except wasmtime.WasmtimeError as error:
            raise Unfit(" ".join(str(error).split())[-200:]) from None

    def run(self, host: Host, memory_bytes: int, *deadlines: Deadline) -> None:
        require_room(memory_bytes)
        instance = Instance(host)
        try:
            threads.run(partial(instance.run, self._linked, memory_bytes), *deadlines)
        finally:
            instance.is_stopped = True


class Instance:
    memory: Callable[[], memoryview]

    def __init__(self, host: Host) -> None:
        self.is_stopped = False
        self._host = host
        self._failure: Exception | None = None

    def run(self, linked: wasmtime.InstancePre, memory_bytes: int) -> None:
        threads.current.guest = self
        with wasmtime.Store(_engine()) as self._store:
            self._store.set_limits(memory_size=memory_bytes)
            self.fuel = 10**9  # Where a memory cannot be mapped from an image, filling it takes fuel.
            try:
                self._exports = linked.instantiate(self._store).exports(self._store)
            except wasmtime.WasmtimeError as error:
                if "exceeds memory limits" in str(error):
                    raise MemoryError from None
                raise threads.could_not_start(error) from None
            self.memory = memory_of(self._store, self._exports.get("memory"))
            if not isinstance(run := self._exports.get("grader_run"), wasmtime.Func):
                raise Unfit
            self._host.start(self)
            stop, fault = Stop.CRASH, ""
            try:
                run(self._store)
            except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
                stop = reason_for(trap)
                fault = next((words for cause, words in _FAULTS.items() if cause in str(trap)[-200:]), "")
            if self._failure:
                raise self._failure
            if not self.is_stopped:
                self._host.on_stop(stop, fault)

    def address_of(self, name: str) -> int:
        if not isinstance(exported := self._exports.get(name), wasmtime.Global):
            raise Unfit
        return int(exported.value(self._store))

    @property
    def fuel(self) -> int:
        return int(self._store.get_fuel())

    @fuel.setter
    def fuel(self, amount: int) -> None:
        self._store.set_fuel(max(0, amount))

    def emit(self, event: int) -> None:
        # wasmtime-py keeps a host function's exception in one global that all threads share, so none is raised.
        try:
            self.is_stopped = self.is_stopped or not self._host.on_event(event)
        except Exception as error:
            self._failure, self.is_stopped = error, True
        self.fuel = 0 if self.is_stopped else self.fuel - CALL_FUEL


def _emit(event: int) -> None:
    threads.current.guest.emit(event)
