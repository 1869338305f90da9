"""Makes the image in two steps, each a process of its own so that its memory goes back when it ends."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from grader.errors import GraderError
from grader.text import printable

_COMPONENTIZE = "import componentize_py; componentize_py.script()"
_NEEDS = "That takes about 600 MB of memory, 300 MB of disk and 10 GB of address space (see `ulimit -v`)"
_COMPILE = "from grader.sandbox.engine import compile_image; compile_image('image.wasm', 'image.cwasm')"


def build(guest: Path, folder: Path) -> Path:
    """Build in an empty folder, and return the compiled file there."""
    shutil.copytree(guest, folder / "app" / "_guest", ignore=shutil.ignore_patterns("__pycache__"))
    # Given no environment to look in, componentize-py puts the host's own packages within the guest's reach.
    (folder / "environment" / "site-packages").mkdir(parents=True)
    environment = {
        **os.environ,
        **dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder)),
        "RUST_BACKTRACE": "0",
        "VIRTUAL_ENV": str(folder / "environment"),
        "PYTHONPATH": os.pathsep.join([str(guest.parent.parent), *filter(os.path.isabs, sys.path)]),
    }
    world = ["-d", "app/_guest/sandbox.wit", "-w", "sandbox"]
    for step in ([_COMPONENTIZE, *world, "componentize", "-p", "app", "_guest.app", "-o", "image.wasm"], [_COMPILE]):
        done = subprocess.run(
            [sys.executable, "-c", *step], cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True
        )
        if done.returncode:
            said = " ".join(done.stderr.decode(errors="replace").splitlines()[-2:])
            reason = printable(" ".join(said.split())[-300:]) or f"exit status {done.returncode}"
            raise GraderError(f"the sandbox could not be built ({reason}). {_NEEDS}")
    return folder / "image.cwasm"
