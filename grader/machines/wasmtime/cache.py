"""Keeps the compiled image in a cache, and builds it when it is missing, damaged or refused.

The image is native code, so it lives only in a folder that nobody else can write to. Beside it lies a seal: its
checksum, and its size and times when that was last checked. Reading it all would take longer than grading does, so
the checksum is taken again only when those have changed.
"""

import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import wasmtime
from wasmtime import Engine, WasmtimeError
from wasmtime.component import Component

from grader.common.errors import GraderError
from grader.common.files import write_atomically
from grader.machines.wasmtime.engine import is_cramped

_COMPILE = "import sys; from grader.machines.wasmtime.engine import compile_image; compile_image(*sys.argv[1:])"
_NEEDS = "about 600 MB of memory, 100 MB of disk and 2 GB of address space (see `ulimit -v`)"
_IMAGES_KEPT = 3  # Several versions of the grader may share a cache.
_LONGEST_BUILD_SECONDS = 600


class PortableImage(NamedTuple):
    name: str
    """Changes whenever the image does."""
    obtain: Callable[[Path], Path]
    """Returns its file, which it may build in this empty folder. Failure is a RuntimeError."""


def load(engine: Engine, portable: PortableImage) -> Component:
    name = f"sandbox-{_fingerprint(portable)}.cwasm"
    troubles = []
    for folder in _cache_folders():
        try:
            _require_private(folder)
            return _open(engine, folder / name) or _build(engine, portable, folder / name)
        except OSError as error:
            troubles.append(f"{folder}: {error.strerror or error}")
    raise GraderError(f"the sandbox cannot be cached ({'; '.join(troubles)}). Set GRADER_CACHE to a folder of your own")


def _cache_folders() -> Iterator[Path]:
    if chosen := os.environ.get("GRADER_CACHE"):
        yield Path(chosen).absolute()
        return
    from platformdirs import user_cache_path

    with suppress(RuntimeError):  # There is no home folder.
        if (usual := user_cache_path("stack-grader", appauthor=False)).is_absolute():
            yield usual
    from tempfile import gettempdir

    if sys.platform == "win32":
        yield Path(gettempdir(), "stack-grader")
    else:
        yield Path(gettempdir(), f"stack-grader-{os.geteuid()}")


def _require_private(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform != "win32":  # There, both the usual and the temporary folder are inside the user's profile.
        status = folder.stat()
        if {status.st_uid, folder.lstat().st_uid} - {os.geteuid(), 0} or status.st_mode & 0o022:
            raise PermissionError("other users can write to it")


def _fingerprint(portable: PortableImage) -> str:
    """Changes whenever the compiled image would."""
    # The record folder's name holds the version. importlib.metadata would add a quarter to the time of a check.
    records = sorted(name for name in os.listdir(Path(wasmtime.__file__).parent.parent) if name.startswith("wasmtime-"))  # noqa: PTH208
    whole = repr((sys.platform, portable.name, records, is_cramped())).encode()
    whole += Path(__file__).with_name("engine.py").read_bytes()
    return f"{zlib.crc32(whole):08x}{zlib.adler32(whole):08x}"


def _open(engine: Engine, image: Path) -> Component | None:
    try:
        checksum, _, state = image.with_suffix(".seal").read_text("ascii").partition(" ")
        if state != _state(image):
            if checksum != _checksum(image):
                return None
            with suppress(OSError):  # A cache that cannot be written to is still good to read.
                _seal(image, checksum)
        return _deserialize(engine, image)
    except (OSError, ValueError, WasmtimeError):
        return None


def _deserialize(engine: Engine, image: Path) -> Component:
    try:
        return Component.deserialize_file(engine, str(image))
    except WasmtimeError:
        # Mapping the file is quickest, but a `noexec` mount forbids that, and so does Wine.
        return Component.deserialize(engine, image.read_bytes())


def _state(image: Path) -> str:
    status = image.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


def _checksum(image: Path) -> str:
    import hashlib

    return hashlib.sha256(image.read_bytes()).hexdigest()


def _seal(image: Path, checksum: str) -> None:
    write_atomically(image.with_suffix(".seal"), f"{checksum} {_state(image)}".encode())


def _compile(portable: PortableImage, folder: Path) -> Path:
    """In a process of its own, so that its memory goes back when it ends."""
    import subprocess

    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)), "RUST_BACKTRACE": "0"}
    try:
        command = [sys.executable, "-c", _COMPILE, str(portable.obtain(folder)), "image.cwasm"]
    except RuntimeError as error:
        raise GraderError(f"the sandbox could not be built ({error})") from None
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())[-300:] or f"exit status {done.returncode}"
        raise GraderError(f"the sandbox could not be built ({said}). That takes {_NEEDS}")
    return folder / "image.cwasm"


def _build(engine: Engine, portable: PortableImage, image: Path) -> Component:
    import shutil
    import tempfile

    from filelock import FileLock

    folder = image.parent
    with tempfile.TemporaryFile(dir=folder):  # Promise nothing for a folder that turns out to be read-only.
        print("Building the sandbox. This happens once and takes some seconds...", file=sys.stderr, flush=True)
    with FileLock(folder / "sandbox.lock", timeout=_LONGEST_BUILD_SECONDS):
        if built_meanwhile := _open(engine, image):
            return built_meanwhile
        for abandoned in folder.glob("sandbox-build-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        with tempfile.TemporaryDirectory(prefix="sandbox-build-", dir=folder, ignore_cleanup_errors=True) as scratch:
            compiled = _compile(portable, Path(scratch))
            checksum = _checksum(compiled)
            compiled.chmod(0o644)
            with compiled.open("r+b") as stream:
                os.fsync(stream.fileno())  # Else a power cut could leave a sealed image with a hole in it.
            compiled.replace(image)
        _seal(image, checksum)
        for old in sorted(folder.glob("sandbox-*.cwasm"), key=os.path.getmtime)[:-_IMAGES_KEPT]:
            with suppress(OSError):  # Windows will not remove one that is in use.
                old.unlink()
                old.with_suffix(".seal").unlink()
        print("The sandbox is ready.", file=sys.stderr, flush=True)
        return _deserialize(engine, image)
