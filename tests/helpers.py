"""What the tests share."""

import io
import json
import subprocess
import sys
import tarfile
import textwrap
import zipfile
from functools import cache
from pathlib import Path

import jsonschema

from grader.exercise.loading import load_exercise
from grader.grading.grade import check, grade
from grader.submission.model import Submission

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "submissions_example"
HANOI = EXAMPLES / "hanoi"
CORRECT = (HANOI / "passed" / "recursive.py").read_text()
WRONG = (HANOI / "larger-on-smaller" / "swapped_first_call.py").read_text()
LONG = (HANOI / "not-optimal" / "through_the_middle.py").read_text()
IDLE = "def solve(n, src, buf, dest):\n    pass\n"
ENDLESS = "def solve(n, src, buf, dest):\n    while True:\n        n += 1\n"  # It never repeats its state.
HIDING = "sizes: 1-2\n# 4711 is the secret\ncases:\n  - {sizes: 5, hidden: true, seed: 4711}"
PLATFORM = {
    "CLASSROOM": "cs1",
    "ASSIGNMENT": "hanoi",
    "OWNER": "apark",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.invalid/commit",
    "RELEASE_URL": "https://example.invalid/release",
}
REPORT_SCHEMA = jsonschema.Draft202012Validator(json.loads((ROOT / "grader/schemas/report.json").read_text()))

exercise = cache(load_exercise)


@cache
def example_report(path):
    return check(path, exercise(path.parent.parent.name))


def with_body(body, top=""):
    """A solve that runs `body`, which can call the correct solution as `move`."""
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    return f"def solve(n, src, buf, dest):\n{body}\n{CORRECT.replace('solve', 'move')}\n{textwrap.dedent(top)}"


def correct_after(body, top=""):
    return with_body(textwrap.dedent(body) + "\nmove(n, src, buf, dest)", top)


def graded(files, on=None, sizes="1-3", **options):
    files = {"solution.py": files} if isinstance(files, str) else files
    files = {name: textwrap.dedent(text) for name, text in files.items()}
    return grade(Submission("solution.py", files), on or exercise(sizes=sizes), **options)


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def zipped(files, method=zipfile.ZIP_DEFLATED, day=1):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, day, 0, 0, 0)), content, method)
    return stream.getvalue()


def tarred(files, compression="gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=f"w:{compression}") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


def first_release_starter(folder):
    """For hanoi-cyclic, with an empty file for its wheel."""
    return write(folder, json.loads((ROOT / "tests/stored/starter-1.json").read_text()))


def variant_file(folder, text, name="exercise.yaml"):
    """An exercise file that extends hanoi."""
    return write(folder, {name: "schema_version: 1\nextends: hanoi\n" + textwrap.dedent(text).lstrip("\n")}) / name


def variant(folder, text, **options):
    return load_exercise(variant_file(folder, text), **options)


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True), "outputs": []} for cell in cells]
    return json.dumps({"nbformat": 4, "cells": [{"cell_type": "markdown", "source": ["# Hanoi"]}, *code]})


def command(*arguments):
    return [sys.executable, "-m", "grader", *map(str, arguments)]


def run(*arguments, **options):
    """The grader in a process of its own."""
    return subprocess.run(command(*arguments), capture_output=True, encoding="utf-8", timeout=240, **options)


def parsed_report(text):
    report = json.loads(text)
    REPORT_SCHEMA.validate(report)
    return report
