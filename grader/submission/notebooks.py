"""Turns a Jupyter notebook into the Python that it would run. The guest deals with IPython's own lines."""

import json
import re
from textwrap import dedent

from grader.core.words import Code
from grader.submission.model import Refused

_MOST_VALUES = 1_500_000  # Each takes far more memory once it has been parsed.
_RUN_AS_PYTHON = ("time", "capture", "prun")
_CELL_COMMAND = re.compile(r"\s*%%(\w+)(.*)")
_PROMPT = re.compile(r"(?m)^(?:>>>|\.\.\.|In \[\d+\]:| *\.{3,}:)(?: |$)")


def is_notebook(name: str, start: bytes) -> bool:
    """By its content, since it may have been renamed."""
    is_json = start.removeprefix(b"\xef\xbb\xbf").lstrip().startswith((b"{", b"[")) and not start.startswith(rb"{\rtf")
    return is_json and (name.lower().endswith(".ipynb") or bool(re.search(rb'"(cells|nbformat|metadata)"\s*:', start)))


def read_notebook(path: str, content: bytes) -> dict[str, str]:
    """Its code cells, each under a line that numbers it, and any files that its cells write."""
    if sum(map(content.count, b",[{")) > _MOST_VALUES:
        raise Refused(Code.SOURCE_LIMIT, f"{path} holds too much output; clear its outputs, and save it again.")
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(content)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Refused(
            Code.UNREADABLE, f"{path} is not a Jupyter notebook that can be read; save it again from Jupyter."
        ) from None
    files: dict[str, str] = {}
    pieces = []
    for number, cell in enumerate(cells, 1):
        while command := _CELL_COMMAND.match(cell):
            rest = cell[command.end() :]
            if command[1] in ("writefile", "file") and (name := re.search(r"([\w/-]+\.py)['\"]?\s*$", command[2])):
                written = path[: path.rfind("/") + 1] + name[1].lstrip("/")
                is_added = {"-a", "--append"}.intersection(command[2].split())
                files[written] = (files.get(written, "") if is_added else "") + rest[1:] + "\n"
            cell = "\n" * command[0].count("\n") + (rest if command[1] in _RUN_AS_PYTHON else "\n" * rest.count("\n"))
        if _PROMPT.match(cell.lstrip()):
            cell = _PROMPT.sub("", cell)
        pieces.append(f"# %% cell {number}\n{_without_first_indent(cell)}\n")
    return {path: "".join(pieces)} | files


def _without_first_indent(cell: str) -> str:
    margin = re.match(r"(?:[ \t]*\n)*([ \t]*)", cell)
    return re.sub(rf"(?m)^{margin[1]}", "", cell) if margin and margin[1] else dedent(cell)
