"""The entry point in a browser, where the guest begins as a copy of the host's newly started Pyodide.

Importing the whole standard library would take too long there, so a module is imported when it is first asked for,
from a zip in memory, and at no cost in fuel.
"""

import asyncio
import gc
import io
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from posix import write
from types import ModuleType
from zipfile import ZipFile

from .serving import Server
from .world import NEVER_USEFUL

# As sandbox/browser/guest.js knows them.
_MESSAGES, _METER = 10, 11
# Under wasmtime these do not exist, and here they could only bring the guest to a halt.
_ABSENT = {"_ctypes", "ctypes", "_pyodide_core", "mmap", *NEVER_USEFUL} - {"__main__"}
_put_away: list[object] = []  # Freeing what Pyodide holds of JavaScript would call on the host's Pyodide.


class _Library:
    def __init__(self, packed: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(packed))

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        stem = name.replace(".", "/")
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            if path in self._zip.NameToInfo:
                return ModuleSpec(name, self, origin=path, is_package=path != f"{stem}.py")  # type: ignore[arg-type]
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        path = str(module.__spec__ and module.__spec__.origin)
        write(_METER, b"-")
        try:
            exec(compile(self._zip.read(path), f"<{path}>", "exec", dont_inherit=True), vars(module))
        finally:
            write(_METER, b"+")


def prepare(standard_library: bytes) -> Callable[[str], str]:
    """Runs in the copy. Returns what answers each request."""
    _put_away.extend([dict(sys.modules), list(sys.meta_path), asyncio.get_event_loop(), asyncio.run, sys.excepthook])
    asyncio._set_running_loop(None)
    vars(asyncio.events)["_event_loop_policy"] = None
    asyncio.run = asyncio.runners.run
    for name in [name for name in sys.modules if name.lstrip("_").startswith("pyodide")]:
        del sys.modules[name]
    sys.modules.update(dict.fromkeys(_ABSENT))  # type: ignore[arg-type]
    sys.meta_path[:] = [*sys.meta_path[:2], _Library(standard_library)]
    server = Server(["pdb"])
    gc.freeze()

    def emit(message: str) -> None:
        write(_MESSAGES, message.encode())

    return lambda request: server.answer(request, emit)
