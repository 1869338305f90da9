"""Compiles an image for this computer and loads it, under settings that must be the same both times.

A first check skips the optimiser, which takes a quarter of the wait and saves a tenth of the time of heavy code. Work
that is long enough to gain by it asks for it, and from then on every run has it. Fuel is the same either way.
"""

import os
import platform
import sys
from functools import partial
from pathlib import Path
from typing import TypeVar

import wasmtime
from wasmtime._bindings import wasmtime_config_async_stack_size_set, wasmtime_config_strategy_set
from wasmtime.component import Component

from grader.common import cache
from grader.common.errors import GraderError
from grader.core.words import Stop

WASM_STACK_BYTES = 32 * 2**20
"""Python cannot see this stack fill up, and uses it to free a long linked list. Only what is used costs memory."""
SMALL_RESERVATION = 256 * 2**20
QUICK, OPTIMISED = "none", "speed"
SINGLE_PASS = "winch"
"""For a module that a student's code has shaped. It is the one compiler whose time is bounded by the module's size."""
_WINCH = 2  # wasmtime-py has no name for it.
_ROOMY_ADDRESS_SPACE = 32 * 2**30
_COMPILE = "import sys; from grader.sandbox.wasmtime.engine import compile_image; compile_image(*sys.argv[1:])"
_NEEDS = "about 600 MB of memory, 100 MB of disk and 2 GB of address space (see `ulimit -v`)"
# Each costs memory, and a container is often shown all of its host's cores but given little of its memory.
_MOST_COMPILER_THREADS = 4

Compiled = TypeVar("Compiled", Component, wasmtime.Module)


def is_cramped() -> bool:
    """Whether `ulimit -v` leaves no room for the 4 GB that wasmtime likes to reserve for each memory."""
    if sys.platform == "win32":
        return False
    import resource

    return 0 <= resource.getrlimit(resource.RLIMIT_AS)[0] < _ROOMY_ADDRESS_SPACE


def require_room(memory_bytes: int) -> None:
    if memory_bytes > SMALL_RESERVATION and is_cramped():
        raise GraderError(f"under this `ulimit -v`, limits.memory_mb may be {SMALL_RESERVATION // 2**20} at most")


def reason_for(trap: Exception) -> Stop:
    # Only the message tells traps apart, and its last line is wasmtime's own.
    cause = str(trap).rstrip().rpartition("\n")[2]
    if "all fuel consumed" in cause:
        return Stop.FUEL
    return Stop.RECURSION if "call stack exhausted" in cause else Stop.CRASH


def new_engine(level: str = OPTIMISED) -> wasmtime.Engine:
    """The level matters only for compiling."""
    config = wasmtime.Config()
    if level == SINGLE_PASS:
        wasmtime_config_strategy_set(config.ptr(), _WINCH)
        config.wasm_exceptions = config.gc_support = True
    else:
        config.cranelift_opt_level = level
    if is_cramped():
        # Each access is then checked, which takes half as long again and the same fuel.
        config.memory_reservation = SMALL_RESERVATION
        config.memory_guard_size = 2**16
        config.memory_may_move = False
    # Fuel alone stops a guest. Epochs could too, but their checks double the cost of a Python call.
    config.consume_fuel = True
    config.max_wasm_stack = WASM_STACK_BYTES // (4 if level == SINGLE_PASS else 1)  # A C++ program has 8 MB on Linux.
    # wasmtime refuses a stack larger than this one, which is otherwise unused and has no setter in wasmtime-py.
    wasmtime_config_async_stack_size_set(config.ptr(), WASM_STACK_BYTES + 2**20)
    config.cranelift_nan_canonicalization = True
    if level != SINGLE_PASS and sys.platform == "linux" and platform.machine() == "x86_64":
        # A named target uses no optional instructions, so a cache made in one container works in the next.
        config.target = "x86_64-unknown-linux-gnu"
    return wasmtime.Engine(config)


def load(engine: wasmtime.Engine, portable: Path) -> Component:
    """The portable image's name must change whenever its content does."""
    opener = partial(deserialize, Component, engine)
    return cache.find(compiled_name(portable, OPTIMISED), opener) or cache.fetch(_entry(portable, QUICK), opener)


def optimise(portable: Path) -> None:
    cache.fetch(_entry(portable, OPTIMISED), Path)


def _entry(portable: Path, level: str) -> cache.Entry:
    title = "the sandbox" if level == QUICK else "the sandbox for long runs"
    return cache.Entry(compiled_name(portable, level), title, partial(compile_apart, portable, level, _NEEDS))


def compiled_name(portable: Path, level: str) -> str:
    recipe = computer() + f"{portable.name} {level}".encode()
    # Not "sandbox": the first release removes all but three files of that name.
    return cache.file_name("image", recipe + Path(__file__).read_bytes(), ".cwasm")


def computer() -> bytes:
    """Whatever about this one would change a compiled file."""
    # The record folder's name holds the version. importlib.metadata would add a quarter to the time of a check.
    records = sorted(name for name in os.listdir(Path(wasmtime.__file__).parent.parent) if name.startswith("wasmtime-"))  # noqa: PTH208
    return repr((sys.platform, platform.machine(), records, is_cramped())).encode()


def deserialize(kind: type[Compiled], engine: wasmtime.Engine, path: Path) -> Compiled:
    try:
        try:
            return kind.deserialize_file(engine, str(path))
        except wasmtime.WasmtimeError:
            # Mapping the file is quickest, but a `noexec` mount forbids that, and so does Wine.
            return kind.deserialize(engine, path.read_bytes())
    except wasmtime.WasmtimeError as error:
        raise ValueError(f"{' '.join(str(error).split())[-200:]}; it takes {_NEEDS}") from None


def compile_apart(portable: Path, level: str, needs: str, folder: Path) -> Path:
    """In a process of its own, so that its memory goes back when it ends."""
    import subprocess

    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
        "RUST_BACKTRACE": "0",
        "RAYON_NUM_THREADS": str(min(os.cpu_count() or 1, _MOST_COMPILER_THREADS)),
    }
    command = [sys.executable, "-c", _COMPILE, str(portable), level, "image.cwasm"]
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[-300:] or f"exit status {done.returncode}"
        raise GraderError(f"the sandbox could not be built ({said}). That takes {needs}")
    return folder / "image.cwasm"


def compile_image(source: str, level: str, target: str) -> None:
    with Path(source).open("rb") as stream:
        kind = wasmtime.Module if stream.read(8) == b"\0asm\1\0\0\0" else Component
    Path(target).write_bytes(kind.from_file(new_engine(level), source).serialize())
