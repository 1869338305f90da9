"""All that a guest can reach: `emit`, and the few WASI functions below, each of which gives a made-up answer.

wasmtime's own WASI is not linked at all. So no file, socket or process is behind any import, nothing can block, and
any other import is a trap.
"""

from collections.abc import Callable
from typing import Any, Protocol

from wasmtime import Engine
from wasmtime.component import Component, Linker, Record

from grader.sandbox.machine import CALL_FUEL

_RANDOM_BYTE_FUEL = 20_000


class Caller(Protocol):
    """The instance on whose behalf a host function runs. Any of these methods may stop it, by raising."""

    def charge(self, fuel: int) -> None: ...
    def receive(self, message: str) -> None: ...
    def tick(self) -> int: ...
    def block(self) -> None: ...
    def exit(self) -> None: ...


def new_linker(engine: Engine, component: Component, caller: Callable[[], Caller]) -> Linker:
    def random_bytes(count: int) -> bytes:
        caller().charge(count * _RANDOM_BYTE_FUEL)
        return bytes(count)

    interfaces: dict[str, dict[str, Callable[..., Any]]] = {
        "wasi:cli/environment": {"get-environment": list, "get-arguments": list, "initial-cwd": lambda: None},
        "wasi:cli/exit": {"exit": lambda status: caller().exit()},
        "wasi:filesystem/preopens": {"get-directories": list},
        "wasi:random/random": {"get-random-bytes": random_bytes},
        "wasi:clocks/wall-clock": {"now": lambda: _instant(caller().tick()), "resolution": lambda: _instant(1)},
        "wasi:clocks/monotonic-clock": {
            "now": lambda: caller().tick(),
            "resolution": lambda: 1,
            "subscribe-instant": lambda when: caller().block(),
            "subscribe-duration": lambda duration: caller().block(),
        },
    }

    def charged(function: Callable[..., Any]) -> Callable[..., Any]:
        def host_function(store: object, *arguments: object) -> Any:
            caller().charge(CALL_FUEL)
            return function(*arguments)

        return host_function

    linker = Linker(engine)
    with linker.root() as root:
        root.add_func("emit", charged(lambda message: caller().receive(message)))
        for versioned_name in component.type.imports(engine):
            if functions := interfaces.get(versioned_name.partition("@")[0]):
                with root.add_instance(versioned_name) as interface:
                    for name, function in functions.items():
                        interface.add_func(name, charged(function))
    linker.define_unknown_imports_as_traps(component)
    return linker


def _instant(nanoseconds: int) -> Record:
    instant = Record()
    vars(instant).update(seconds=1_700_000_000 + nanoseconds // 10**9, nanoseconds=nanoseconds % 10**9)
    return instant
