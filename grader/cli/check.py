"""`grader check`"""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

from grader.cli import FAILED, PASSED, TROUBLE
from grader.common.errors import UsageError
from grader.common.files import replacing
from grader.common.text import printable
from grader.exercise.loading import load_exercise
from grader.grading.grade import grade
from grader.model.report import Status
from grader.render import Context, labels, render
from grader.submission.reading import read_submission
from grader.submission.tree import is_source

_REPLAY_STEPS = 9000
_BY_SUFFIX = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".html": "html", ".xml": "junit"}
_EXITS = {Status.PASSED: PASSED, Status.FAILED: FAILED, Status.NOT_RUN: FAILED, Status.GRADER_ERROR: TROUBLE}


def run(options: Namespace) -> int:
    exercise = load_exercise(options.exercise, sizes=options.sizes, call=options.call)
    path = Path(options.path)
    submission = read_submission(path, exercise)
    format_name = options.format or _BY_SUFFIX.get(options.output and options.output.suffix.lower(), "text")
    _protect([path, *exercise.files], [target for target in (options.output, options.trace) if target])
    with ExitStack() as files:
        output = files.enter_context(_opened(options.output)) if options.output else None
        on_trace = None
        if options.trace:
            from grader.render import trace_lines

            on_trace = partial(trace_lines.write, files.enter_context(_opened(options.trace)), exercise)
        report = grade(submission, exercise, replay_steps=_REPLAY_STEPS * (format_name == "html"), on_trace=on_trace)
        folder = path if path.is_dir() else path.parent
        folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        text = render(
            report, format_name, Context(_command(options), folder.as_posix(), not output and _wants_colour())
        )
        if output or format_name != "text":
            (output or sys.stdout.buffer).write(text.encode())
        else:
            sys.stdout.write(text)
    if format_name == "github" and (summary_file := os.environ.get("GITHUB_STEP_SUMMARY")):
        from grader.render.as_github import summary

        with Path(summary_file).open("ab") as stream:
            stream.write(summary(report).encode())
    if report.status is Status.GRADER_ERROR and (output or format_name != "text"):
        print(f"grader: {report.findings[0].message}", file=sys.stderr)
    elif output and sys.stderr.isatty():
        print(printable(f"{labels.score(report)} {report.status}. Wrote {options.output}."), file=sys.stderr)
    return _EXITS[report.status]


def _protect(inputs: list[Path], outputs: list[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if is_source(path.name) or (path.resolve() in taken and not path.is_char_device()):
            raise UsageError(f"writing to {path} could destroy an input or another output; choose another name")
        taken.add(path.resolve())


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # /dev/stdout or a pipe, which must not be replaced.
        with path.open("wb") as stream:
            yield stream
    elif not path.parent.is_dir():
        raise UsageError(f"cannot write {path}: there is no folder {path.parent}")
    else:
        with replacing(path) as stream:
            yield stream


def _wants_colour() -> bool:
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # The old Windows console prints escapes as they are. The terminals that do not all set one of these.
    return sys.platform != "win32" or any(name in os.environ for name in ("WT_SESSION", "TERM_PROGRAM", "TERM"))


def _command(options: Namespace) -> str | None:
    words = [os.path.join(".", options.path) if options.path.startswith("-") else options.path]  # noqa: PTH118 (keeps the dot)
    if options.exercise != "hanoi":
        words += ["--exercise", options.exercise]
    if options.call:
        words += ["--call", options.call]
    # Better no command than one that does something else when pasted: cmd and PowerShell share no way to quote these.
    if any(printable(word) != word or (sys.platform == "win32" and re.search(r'["%$`!]', word)) for word in words):
        return None
    program = "python -m grader" if Path(sys.argv[0]).name == "__main__.py" else "grader"
    return " ".join([program, "check", *map(_quoted, words)])


def _quoted(word: str) -> str:
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:/\\-]+", word) else '"' + word.rstrip("\\") + '"'
    import shlex

    return shlex.quote(word)
