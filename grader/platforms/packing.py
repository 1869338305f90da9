"""The running grader, packed again as a wheel. It is on no package index, where its name could be anybody's."""

import base64
import hashlib
import io
import zipfile
from functools import cache
from importlib import metadata

from grader.common.errors import UsageError
from grader.common.files import read_tree
from grader.exercise.document import SHIPPED
from grader.languages.python.native import python_image
from grader.platforms.contents import PACKAGE

WHEELS = "vendor/stack_grader-*.whl"
_ONLY_FOR_A_CHECKOUT = "Requires-Dist: componentize-py"


@cache
def wheel() -> tuple[str, bytes]:
    """Its path in a kit, and its content, which has the very image that this grader runs."""
    try:
        installed = metadata.distribution("stack-grader")
    except metadata.PackageNotFoundError:
        raise UsageError("the grader must be installed to pack itself: run `pip install .` in its folder") from None
    image = python_image()
    files = {
        f"grader/{name}": content
        for name, content in read_tree(PACKAGE).items()
        if not (PACKAGE / name).match("image-*.wasm") or PACKAGE / name == image
    }
    files |= {f"grader/exercises/{name}": content for name, content in read_tree(SHIPPED).items()}
    files = dict(sorted(files.items()))
    headers = (installed.read_text("METADATA") or "").partition("\n\n")[0].splitlines()  # Less the README.
    headers = [line for line in headers if not line.startswith(("Version:", _ONLY_FOR_A_CHECKOUT))]
    entry_points = installed.read_text("entry_points.txt") or ""

    # pip skips a wheel whose version it already has, so the version must change whenever the content does.
    content = hashlib.sha256("".join([*_record(files), *headers, entry_points]).encode())
    version = f"{installed.version.partition('+')[0]}+k{content.hexdigest()[:10]}"
    stem = f"stack_grader-{version}"
    described = {
        "METADATA": "\n".join([*headers[:2], f"Version: {version}", *headers[2:], ""]),
        "WHEEL": "Wheel-Version: 1.0\nGenerator: stack-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": entry_points,
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in described.items()}
    files[f"{stem}.dist-info/RECORD"] = "".join([*_record(files), f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"vendor/{stem}-py3-none-any.whl", zipped(files)


def _record(files: dict[str, bytes]) -> list[str]:
    return [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def zipped(files: dict[str, bytes]) -> bytes:
    """The same files always give the same bytes. Scripts are marked as executable."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, or else the mode is not read.
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_STORED if name.endswith(".whl") else zipfile.ZIP_DEFLATED)
    return stream.getvalue()
