"""Runs a WASI command, such as a compiler, on files in memory and under limits of fuel and memory."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

import wasmtime

from grader.core.words import Stop
from grader.sandbox.machine import CALL_FUEL, Deadline
from grader.sandbox.wasmtime import threads
from grader.sandbox.wasmtime.engine import reason_for
from grader.sandbox.wasmtime.gathering import Gatherer
from grader.sandbox.wasmtime.memory_files import Content, MemoryFiles
from grader.sandbox.wasmtime.module import memory_of

_NEARLY_FULL = 0.7  # A container that doubles is refused long before the last byte.


class Finished(NamedTuple):
    stop: Stop
    """EXIT if it ended by itself."""
    status: int | None
    written: dict[str, bytearray]
    """By path, and also "stdout" and "stderr"."""


class Command:
    def __init__(self, engine: wasmtime.Engine, module: wasmtime.Module) -> None:
        self._engine = engine
        self._module = module
        self._gatherer = Gatherer(engine)
        self._linker = wasmtime.Linker(engine)
        for wanted in module.imports:
            assert wanted.name and isinstance(wanted.type, wasmtime.FuncType)
            self._linker.define_func(wanted.module, wanted.name, wanted.type, partial(_answer, wanted.name))

    def run(
        self,
        words: list[str],
        files: Mapping[str, Content],
        folders: set[str],
        fuel: int,
        memory_bytes: int,
        *deadlines: Deadline,
    ) -> Finished:
        return threads.run(partial(self._run, MemoryFiles(words, files, folders), fuel, memory_bytes), *deadlines)

    def _run(self, system: MemoryFiles, fuel: int, memory_bytes: int) -> Finished:
        with wasmtime.Store(self._engine) as store:
            store.set_limits(memory_size=memory_bytes)
            store.set_fuel(fuel)
            try:
                instance, gathered = self._gatherer.instantiate(store, self._linker, self._module)
            except wasmtime.WasmtimeError as error:
                raise threads.could_not_start(error) from None
            exports = instance.exports(store)
            system.memory = memory_of(store, exports["memory"])
            threads.current.guest = system, store
            start, stop = exports["_start"], Stop.EXIT
            assert isinstance(start, wasmtime.Func)
            try:
                start(store)
                system.status = 0
            except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
                stop = reason_for(trap) if system.status is None else Stop.EXIT
            system.written["stdout"] = gathered()
            is_starved = (
                b"out of memory" in system.written["stderr"] or len(system.memory()) > memory_bytes * _NEARLY_FULL
            )
            if system.is_full or (stop is Stop.CRASH and is_starved):
                stop = Stop.MEMORY
            return Finished(stop, system.status, system.written)


def _answer(name: str, *arguments: int) -> int | None:
    guest: tuple[MemoryFiles, wasmtime.Store] = threads.current.guest
    system, store = guest
    store.set_fuel(max(0, store.get_fuel() - CALL_FUEL))
    return system.answer(name, arguments)
