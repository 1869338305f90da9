"""The wasmtime settings, which must be the same when the image is compiled and when it is loaded."""

import platform
import sys
from pathlib import Path

import wasmtime
from wasmtime._bindings import wasmtime_config_async_stack_size_set
from wasmtime.component import Component

WASM_STACK_BYTES = 32 * 2**20
"""Python cannot see this stack fill up, and uses it to free a long linked list. Only what is used costs memory."""
SMALL_RESERVATION = 256 * 2**20
_ROOMY_ADDRESS_SPACE = 32 * 2**30


def is_cramped() -> bool:
    """Whether `ulimit -v` leaves no room for the 4 GB that wasmtime likes to reserve for each memory."""
    if sys.platform == "win32":
        return False
    import resource

    return 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _ROOMY_ADDRESS_SPACE


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    if is_cramped():
        # Each access is then checked, which takes half as long again and the same fuel.
        config.memory_reservation = SMALL_RESERVATION
        config.memory_guard_size = 2**16
        config.memory_may_move = False
    # Fuel alone stops a guest. Epochs could too, but their checks double the cost of a Python call.
    config.consume_fuel = True
    config.max_wasm_stack = WASM_STACK_BYTES
    # wasmtime refuses a stack larger than this one, which is otherwise unused and has no setter in wasmtime-py.
    wasmtime_config_async_stack_size_set(config.ptr(), WASM_STACK_BYTES + 2**20)
    config.cranelift_nan_canonicalization = True
    if sys.platform == "linux" and platform.machine() == "x86_64":
        # A named target uses no optional instructions, so a cache made in one container works in the next.
        config.target = "x86_64-unknown-linux-gnu"
    return wasmtime.Engine(config)


def compile_image(source: str, target: str) -> None:
    Path(target).write_bytes(Component.from_file(new_engine(), source).serialize())
