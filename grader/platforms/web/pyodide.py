"""The one release of Pyodide that the site runs on. sandbox/browser/ relies on its insides."""

import base64
import hashlib
import tarfile
import zlib
from pathlib import Path

from grader.common.errors import UsageError
from grader.common.text import printable

VERSION = "314.0.8"
CDN = "https://cdn.jsdelivr.net"
ADDRESSES = (f"{CDN}/pyodide/v{VERSION}/full/", f"{CDN}/npm/pyodide@{VERSION}/")
"""Its makers' own, and then the copy of the very package that the checksums were taken from."""
FILES = {
    "pyodide.mjs": (17_758, "sha256-G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA="),
    "pyodide.asm.mjs": (1_250_259, "sha256-IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI="),
    "pyodide.asm.wasm": (9_597_892, "sha256-4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk="),
    "python_stdlib.zip": (2_545_550, "sha256-K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg="),
}
"""With their sizes and checksums."""
_ADVICE = f"give the tarball that `npm pack pyodide@{VERSION}` writes, or the folder that it unpacks to"


def checksum(content: bytes) -> str:
    """As browsers write it."""
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def read(path: Path) -> dict[str, bytes]:
    try:
        found = _from_folder(path) if path.is_dir() else _from_tarball(path)
    except (tarfile.TarError, EOFError, zlib.error):
        raise UsageError(printable(f"--pyodide: {path} is not a whole tarball; {_ADVICE}")) from None
    for name, (_, expected) in FILES.items():
        if name not in found or checksum(found[name]) != expected:
            raise UsageError(printable(f"--pyodide: {path} has no {name} of Pyodide {VERSION}; {_ADVICE}"))
    return found


def _from_folder(folder: Path) -> dict[str, bytes]:
    paths = (folder / inner / name for inner in ("package", "pyodide", "node_modules/pyodide", "") for name in FILES)
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def _from_tarball(path: Path) -> dict[str, bytes]:
    found = {}
    with tarfile.open(path) as archive:
        for member in archive:
            name = member.name.rpartition("/")[2]
            if name in FILES and member.isfile() and (stream := archive.extractfile(member)):
                found[name] = stream.read(FILES[name][0] + 1)
    return found
