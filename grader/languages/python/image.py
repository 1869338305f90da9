"""The guest as one portable WebAssembly file. It is made when the grader is packed, or else when it is first needed.

The build hook loads this file by itself, so it imports nothing of the grader's.
"""

import os
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).parent
_PACKAGE = HERE.parent.parent
_GUEST = HERE / "guest"
# The host's modules that the guest imports too.
_SHARED = (
    *("core/fuel.py", "core/points.py", "core/program.py", "core/puzzle.py", "core/trace.py", "core/words.py"),
    *("exercise/answers.py", "exercise/terms.py"),
    *("languages/calls.py", "languages/entry.py", "languages/inspector.py", "languages/printed.py"),
    *("languages/roles.py", "languages/python/protocol.py"),
)
_COMPONENTIZE = "import componentize_py; componentize_py.script()"


def source_fingerprint() -> str:
    paths = [
        *sorted(_GUEST.rglob("*.py")),
        _GUEST / "sandbox.wit",
        *(_PACKAGE / name for name in _SHARED),
        Path(__file__),
    ]
    whole = b"".join(path.read_bytes() for path in paths)
    return f"{zlib.crc32(whole):08x}{zlib.adler32(whole):08x}"


def shipped(fingerprint: str) -> Path | None:
    """There is none in a checkout whose guest has been edited."""
    return min(HERE.glob(f"image-{fingerprint}-*.wasm"), default=None)


def renew() -> Path:
    """Build it in the checkout, so that every cache, starter and wheel made from there has the very same one."""
    import tempfile

    fingerprint = source_fingerprint()
    # Beside its place, so that it gets there in one step; and hidden, so that it is never packed.
    with tempfile.TemporaryDirectory(prefix=".image-build-", dir=HERE) as scratch:
        built = build(Path(scratch))
        if built_meanwhile := shipped(fingerprint):
            return built_meanwhile
        for stale in HERE.glob("image-*.wasm"):
            stale.unlink(missing_ok=True)
        return built.replace(HERE / built.name)


def build(folder: Path) -> Path:
    """Build in an empty folder, in a process of its own so that its memory goes back. Failure is a RuntimeError."""
    import shutil
    import subprocess
    from importlib.util import find_spec

    if not find_spec("componentize_py"):
        raise RuntimeError(
            "no image fits the guest's source; install the grader again, with `pip install -e` to edit it"
        )
    shutil.copytree(_GUEST, folder / "app" / "_guest", ignore=shutil.ignore_patterns("__pycache__"))
    for name in _SHARED:
        copy = folder / "app" / "grader" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(_PACKAGE / name, copy)
        (copy.parent / "__init__.py").touch()
    (folder / "app" / "grader" / "__init__.py").touch()
    # Given no environment to look in, componentize-py puts the host's own packages within the guest's reach.
    (folder / "environment" / "site-packages").mkdir(parents=True)
    environment = {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder)),
        "RUST_BACKTRACE": "0",
        "VIRTUAL_ENV": str(folder / "environment"),
        "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path)),
    }
    arguments = ["-d", "app/_guest/sandbox.wit", "-w", "sandbox", "componentize", "-p", "app", "_guest.app"]
    command = [sys.executable, "-c", _COMPONENTIZE, *arguments, "-o", "image.wasm"]
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        said = " ".join(" ".join(done.stderr.decode(errors="replace").splitlines()[-2:]).split())[-300:]
        raise RuntimeError(f"{said or done.returncode}; componentize-py needs 10 GB of address space: see `ulimit -v`")
    image = folder / "image.wasm"
    # Two builds differ in how they hash strings, so the name says which this is.
    return image.rename(folder / f"image-{source_fingerprint()}-{zlib.crc32(image.read_bytes()):08x}.wasm")
