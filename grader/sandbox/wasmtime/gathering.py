"""Gathers a command's standard output inside WebAssembly.

clang writes a syntax tree a few bytes at a time, and each call to the host takes as long as a thousand bytes do. The
gatherer needs the command's memory, and the command needs the gatherer's `fd_write`, so a table joins them afterwards.
"""

from collections.abc import Callable

import wasmtime

from grader.sandbox.wasmtime.module import memory_of

_WRITE = "(param i32 i32 i32 i32) (result i32)"
_PASSING_ON = "(local.get 0) (local.get 1) (local.get 2) (local.get 3)"
_JOINT = f"""(module (table (export "table") 1 funcref)
  (func (export "fd_write") {_WRITE} (call_indirect {_WRITE} {_PASSING_ON} (i32.const 0))))"""
# Its own memory holds the length, and then the output. A short write is allowed, so only the first piece is taken.
_GATHERER = f"""(module
  (import "" "fd_write" (func $host {_WRITE})) (import "" "table" (table 1 funcref)) (import "" "memory" (memory 0))
  (memory $own (export "memory") 768 768) (elem (i32.const 0) $write)
  (func $write {_WRITE} (local $length i32)
    (if (i32.ne (local.get 0) (i32.const 1)) (then (return (call $host {_PASSING_ON}))))
    (local.set $length (i32.load offset=4 (local.get 1)))
    (memory.copy $own 0
      (i32.add (i32.load $own (i32.const 0)) (i32.const 4)) (i32.load (local.get 1)) (local.get $length))
    (i32.store $own (i32.const 0) (i32.add (i32.load $own (i32.const 0)) (local.get $length)))
    (i32.store (local.get 3) (local.get $length))
    (i32.const 0)))"""


class Gatherer:
    def __init__(self, engine: wasmtime.Engine) -> None:
        self._modules = [wasmtime.Module(engine, text) for text in (_JOINT, _GATHERER)]

    def instantiate(
        self, store: wasmtime.Store, linker: wasmtime.Linker, module: wasmtime.Module
    ) -> tuple[wasmtime.Instance, Callable[[], bytearray]]:
        """Also returns what reads the output. More than 48 MB of it is a trap."""
        joint = wasmtime.Instance(store, self._modules[0], []).exports(store)
        imports = {each.name: linker.get(store, each.module, each.name or "") for each in module.imports}
        instance = wasmtime.Instance(store, module, list((imports | {"fd_write": joint["fd_write"]}).values()))
        needs = [imports["fd_write"], joint["table"], instance.exports(store)["memory"]]
        gathered = memory_of(store, wasmtime.Instance(store, self._modules[1], needs).exports(store)["memory"])
        return instance, lambda: bytearray(gathered()[4 : 4 + int.from_bytes(gathered()[:4], "little")])
