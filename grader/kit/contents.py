"""What every kit carries: the exercise in one file, and the grader itself as a wheel."""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

import yaml
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from grader.common.errors import UsageError
from grader.common.files import read_tree
from grader.exercise.document import FILE_NAME, SHIPPED
from grader.exercise.model import Exercise
from grader.render.statement import authors_text

PACKAGE = Path(__file__).parent.parent
EXERCISE_PATH = f"exercise/{FILE_NAME}"
_TEMPLATES = Path(__file__).parent / "templates"
_NOT_COPIED = ("statement", "examples", "cases")


def from_template(name: str, **values: object) -> bytes:
    """With LF line endings, which a shell script needs even if it is made on Windows."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES), undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True
    )
    return environment.get_template(f"{name}.j2").render(values).encode()


def exercise_files(exercise: Exercise, *, with_hidden: bool) -> dict[str, bytes]:
    """Written afresh from its settings, so that it extends nothing and no comment of the author's goes along."""
    settings = {key: value for key, value in exercise.settings.items() if key not in _NOT_COPIED}
    settings = {"schema_version": None, "name": None} | settings | {"name": exercise.name}
    groups = [group for group in exercise.settings.get("cases", []) if group.get("sizes") != []]
    if groups := [group for group in groups if with_hidden or not group.get("hidden")]:
        settings["cases"] = groups
    task = exercise.task
    files = {f"exercise/provided/{each.name}": each.text.encode() for each in task.provides}
    if task.provides:
        settings["provides"] = [f"provided/{each.name}" for each in task.provides]
    if task.driver:
        settings["driver"] = task.driver.name
        files[f"exercise/{task.driver.name}"] = task.driver.text.encode()
    if exercise.statement:
        settings["statement"] = "statement.md"
        files["exercise/statement.md"] = f"{authors_text(exercise)}\n".encode()
    return files | {EXERCISE_PATH: yaml.safe_dump(settings, sort_keys=False, default_flow_style=None).encode()}


def wheel() -> tuple[str, bytes]:
    """The running grader, packed again. It is on no package index, where its name could be anybody's."""
    try:
        installed = metadata.distribution("stack-grader")
    except metadata.PackageNotFoundError:
        raise UsageError("the grader must be installed to pack itself: run `pip install .` in its folder") from None
    stem = f"stack_grader-{installed.version}"
    files = {f"grader/{name}": content for name, content in read_tree(PACKAGE).items()}
    files |= {f"grader/exercises/{name}": content for name, content in read_tree(SHIPPED).items()}
    files = dict(sorted(files.items()))
    described = {
        "METADATA": (installed.read_text("METADATA") or "").partition("\n\n")[0].rstrip() + "\n",  # Less the README.
        "WHEEL": "Wheel-Version: 1.0\nGenerator: stack-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "entry_points.txt": installed.read_text("entry_points.txt") or "",
    }
    files |= {f"{stem}.dist-info/{name}": text.encode() for name, text in described.items()}
    record = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{stem}.dist-info/RECORD"] = "".join([*record, f"{stem}.dist-info/RECORD,,\n"]).encode()
    return f"vendor/{stem}-py3-none-any.whl", zipped(files)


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
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()
