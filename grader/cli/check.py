"""`grader check`"""

import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

from grader.cli import FAILED, PASSED, TROUBLE
from grader.common.errors import GraderError, UsageError
from grader.common.files import replacing
from grader.common.text import printable
from grader.core.report import SELF_CHECK_REPLAY_STEPS, Report, Status
from grader.exercise.languages import is_header
from grader.exercise.loading import load_exercise
from grader.formats import Context, labels, render
from grader.grading.grade import grade
from grader.languages.installed import prepare_for_long_work
from grader.submission.reading import read_for_self_check
from grader.submission.tree import is_source

_MANY_MOVES = 500_000
_BY_SUFFIX = {".json": "json", ".yaml": "yaml", ".yml": "yaml", ".html": "html", ".htm": "html", ".xml": "junit"}
_MARKS_OF_A_STARTER = (
    "pytest.ini",
    ".grader-starter.json",
)  # As in platforms/layout.py, which is loaded only if need be.
_EXITS = {Status.PASSED: PASSED, Status.FAILED: FAILED, Status.NOT_RUN: FAILED, Status.GRADER_ERROR: TROUBLE}


class _Output(NamedTuple):
    path: Path | None
    """None for standard output."""
    format: str


def run(options: Namespace) -> int:
    path, source = _what_to_grade(options)
    exercise = load_exercise(source, sizes=options.sizes, call=options.call, language=options.language)
    min_score = _min_score(options.min_score, exercise.max_score)
    submission = read_for_self_check(path, exercise)
    outputs = _outputs(options.output or [], options.format)
    formats, targets = {each.format for each in outputs}, [each.path for each in outputs if each.path]
    _protect([path, *exercise.files], [*targets, *filter(None, [options.trace])])
    with ExitStack() as files:
        streams = {target: files.enter_context(_opened(target)) for target in targets}
        on_trace = None
        if options.trace:
            from grader.formats import trace_lines

            on_trace = partial(trace_lines.write, files.enter_context(_opened(options.trace)), exercise)
        if sum(case.target_moves for case in exercise.cases) > _MANY_MOVES:
            with suppress(GraderError):  # Grading will meet the same trouble, and report it.
                prepare_for_long_work(exercise.task.language_for(submission.files))
        replay_steps = SELF_CHECK_REPLAY_STEPS if "html" in formats else 0
        report = grade(submission, exercise, replay_steps=replay_steps, on_trace=on_trace)
        if isinstance(source, Path):
            note = printable(f"Graded against this starter's own {source.as_posix()}.")
            report = replace(report, notes=(*report.notes, note))
        folder = path if path.is_dir() else path.parent
        folder = folder.relative_to(Path.cwd()) if folder.is_relative_to(Path.cwd()) else folder
        for target, format_name in outputs:
            context = Context(
                _command(options.path or str(path), options), folder.as_posix(), not target and _wants_colour()
            )
            text = render(report, format_name, context)
            if target or format_name != "text":
                (streams[target] if target else sys.stdout.buffer).write(text.encode())
            else:
                sys.stdout.write(text)
    if "github" in formats and (summary_file := os.environ.get("GITHUB_STEP_SUMMARY")):
        from grader.formats.as_github import summary

        with Path(summary_file).open("ab") as stream:
            stream.write(summary(report).encode())
    if _Output(None, "text") not in outputs:
        _say_what_happened(report, targets)
    if min_score is not None and report.score is not None:
        return PASSED if report.score >= min_score else FAILED
    return _EXITS[report.status]


def _say_what_happened(report: Report, targets: list[Path]) -> None:
    """For when the report is not printed as text."""
    if report.status is Status.GRADER_ERROR:
        print(f"grader: {report.findings[0].message}", file=sys.stderr)
    elif targets and sys.stderr.isatty():
        said = [f"{labels.score(report)} {report.status}.", *report.notes, f"Wrote {', '.join(map(str, targets))}."]
        print(printable(" ".join(said)), file=sys.stderr)


def _what_to_grade(options: Namespace) -> tuple[Path, str | Path]:
    """The submission, and the exercise, which is a Path only if a starter chose it."""
    starts = (Path.cwd(), Path(os.path.realpath(options.path or ".")))
    marks = (each / name for start in starts for each in (start, *start.parents) for name in _MARKS_OF_A_STARTER)
    # Most checks are in no starter, and need not load what reads one.
    if options.exercise is None and any(map(os.path.isfile, marks)):
        from grader.cli.within_starter import default

        if assignment := default(options.path):
            return Path(options.path or assignment.submission), assignment.exercise
    return Path(options.path or "."), "hanoi" if options.exercise is None else options.exercise


def _min_score(written: str | None, max_score: float) -> float | None:
    if written is None:
        return None
    if not re.fullmatch(r"[0-9]{1,12}([.,][0-9]+)?", written):
        raise UsageError(f"--min-score must be a number of points, like 70 or 7.5, and not {written!r}")
    if (score := float(written.replace(",", "."))) > max_score:
        raise UsageError(f"--min-score {written} is out of reach: the cases graded here are worth {max_score}")
    return score


def _outputs(names: list[str], chosen: str | None) -> list[_Output]:
    """`--format` decides for one output. Among several it is for those whose names imply none, or is printed."""
    paths = [None if name == "-" else Path(name) for name in names or ["-"]]
    by_name = [_BY_SUFFIX.get(path.suffix.lower()) if path else None for path in paths]
    if paths.count(None) > 1:
        raise UsageError("give --output - only once")
    if len(paths) == 1:
        return [_Output(paths[0], chosen or by_name[0] or "text")]
    outputs = [_Output(path, name or chosen or "text") for path, name in zip(paths, by_name, strict=True)]
    return [*outputs, _Output(None, chosen)] if chosen and all(by_name) else outputs


def _protect(inputs: list[Path], outputs: list[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if is_source(path.name) or is_header(path.name) or (path.resolve() in taken and not path.is_char_device()):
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


def _command(path: str, options: Namespace) -> str | None:
    words = [os.path.join(".", path) if path.startswith("-") else path]  # noqa: PTH118 (keeps the dot)
    if options.exercise is not None:
        words += ["--exercise", options.exercise]
    if options.language:
        words += ["--language", options.language]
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
