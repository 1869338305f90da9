"""Every command's options and help."""

import os
from argparse import Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NoReturn

from grader.common.errors import UsageError
from grader.exercise.languages import BY_NAME
from grader.formats import FORMATS

# A fixed width spares every run the import that asks the terminal for its own.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=100, max_help_position=30)

_NewCommand = Callable[[str, str, str], ArgumentParser]


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from grader.cli.version import version

        print(version(), flush=True)
        parser.exit()


class _Once(Action):
    """argparse would keep the last, and say nothing."""

    def __call__(self, parser: ArgumentParser, options: Namespace, value: object, name: str | None = None) -> None:
        given = vars(options).setdefault("given_once", set())
        if self.dest in given:
            parser.error(f"give {self.option_strings[0]} only once; for another, run the command again")
        given.add(self.dest)
        setattr(options, self.dest, value)


def _expanded(text: str) -> str:
    """No shell expands the `~` of `--out=~/x`, and Windows expands none. A file may begin with one, though."""
    return text if os.path.lexists(text) else os.path.expanduser(text)  # noqa: PTH111 (Path's raises for an unknown user)


def _path(text: str) -> Path:
    return Path(_expanded(text))


def parser(first: list[str]) -> ArgumentParser:
    """If the first word is a command, only its options are set up. All of them take as long as grading does."""
    top = _Parser(
        prog="grader",
        description="Grades Tower of Hanoi and other stack puzzles, in a sandbox.",
        epilog="To begin:  grader check solution.py",
        formatter_class=_FORMATTER,
    )
    top.add_argument("--version", action=_Version, nargs=0, help="name the release and its sandbox image")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(
            name, help=summary, description=description, epilog=epilog, formatter_class=_FORMATTER
        )

    for name in [name for name in _COMMANDS if name in first] or _COMMANDS:
        _COMMANDS[name](command)
    return top


def _check(command: _NewCommand) -> None:
    check = command(
        "check",
        "grade one submission",
        "Exits 0 if it passed, 1 if it failed or could not be run, and 2 if there is no grade.",
    )
    check.add_argument(
        "path", nargs="?", type=_expanded, metavar="PATH", help="a file, notebook or folder (default: .)"
    )
    _add_exercise_options(check, None, "default: that of the starter you are in, or hanoi")
    check.add_argument("--format", choices=FORMATS, help="default: text, or what the name of --output implies")
    check.add_argument(
        "--output",
        action="append",
        type=_expanded,
        metavar="FILE",
        help="write the report here instead of printing it; may be repeated, and - prints it",
    )
    check.add_argument("--min-score", metavar="N", help="exit 0 from this score up, passed or not")
    check.add_argument("--trace", type=_path, metavar="FILE", help="write every push and pop here, as JSON Lines")


def _grade(command: _NewCommand) -> None:
    grade = command(
        "grade",
        "grade a whole class",
        'Whatever is in doubt gets no grade, and is listed under "Needs you".\n'
        "Exits 2 for bad usage or if the grader itself failed, and else 0.",
    )
    grade.add_argument(
        "source", type=_path, metavar="SOURCE", help="a course site's download, or a folder, zip or tar of submissions"
    )
    grade.add_argument("--out", type=_path, required=True, metavar="DIR", help="where to write the results")
    grade.add_argument("--site", metavar="SITE", help="whose download it is, like canvas, or none (default: detect it)")
    grade.add_argument("--gradebook", type=_path, metavar="FILE", help="the site's export, or your own CSV or .xlsx")
    grade.add_argument("--column", metavar="NAME", help="the gradebook's column to fill")
    grade.add_argument("--id-column", metavar="NAME", help="the gradebook's column that the files are named by")
    grade.add_argument("--points", metavar="N", help="what the column is worth (default: what the site's export says)")
    grade.add_argument("--replace", action="store_true", help="overwrite numbers that are already in the column")
    grade.add_argument(
        "--adjust", type=_path, metavar="FILE", help="a CSV with the columns student, score or change, and comment"
    )
    _add_exercise_options(grade)
    grade.add_argument(
        "--format", choices=("yaml", "json"), default="yaml", help="of each student's report (default: yaml)"
    )
    grade.add_argument("--jobs", type=int, metavar="N", help="how many to grade at once (default: one for each core)")


def _exercises(command: _NewCommand) -> None:
    exercises = command("exercises", "list the exercises, or show one's statement", "Example:  grader exercises hanoi")
    exercises.add_argument("name", nargs="?", metavar="NAME", help="a shipped exercise, or the path of your own")


def _new(command: _NewCommand) -> None:
    new = command(
        "new", "write an exercise, from your own solution or to start from", "Example:  grader new lab3 --from model.py"
    )
    new.add_argument("folder", type=_path, metavar="DIR", help="where to write it; nothing there is overwritten")
    new.add_argument(
        "--from", dest="model", type=_path, metavar="FILE", help="work the exercise out from this solution"
    )
    new.add_argument(
        "--provides",
        type=_path,
        action="append",
        default=[],
        metavar="FILE",
        help="with --from, a module that students are given; may be repeated",
    )
    new.add_argument("--call", metavar="CALL", help="how to call it, if that cannot be worked out")


def _verify(command: _NewCommand) -> None:
    verify = command(
        "verify",
        "prove an exercise sound, and grade its examples",
        "Exits 0 if all holds, 1 if an example is not as its folder says,\nand 2 if the exercise has a mistake.",
    )
    verify.add_argument("exercise", metavar="EXERCISE", help="a shipped exercise, or the path of your own")
    verify.add_argument("--examples", type=_path, metavar="DIR", help="default: the folder that the exercise names")


def _starter(command: _NewCommand) -> None:
    starter = command(
        "starter",
        "write the repository that students begin with, or update it",
        "It holds no solution and no hidden case. An update never touches a student's work:\n"
        "there, --exercise replaces the exercise of the same name, or else adds a folder.",
    )
    where = starter.add_mutually_exclusive_group(required=True)
    where.add_argument("--out", type=_path, metavar="DIR", help="where to write it; nothing there is overwritten")
    where.add_argument("--update", type=_path, metavar="DIR", help="renew this one's grader, exercises and workflow")
    _add_exercise_options(starter, None, "default: hanoi; repeat it for a folder each", "append")


def _bundle(command: _NewCommand) -> None:
    bundle = command(
        "bundle",
        "package an exercise as a web page, or for a grading platform",
        "Example:  grader bundle web --out site",
    )
    bundle.add_argument(
        "platform",
        choices=("web", "gradescope", "classroom50"),
        metavar="PLATFORM",
        help="web, gradescope or classroom50",
    )
    bundle.add_argument(
        "--out", type=_path, metavar="PATH", help="default: the file gradescope.zip, or the folder web or classroom50"
    )
    bundle.add_argument(
        "--pyodide", type=_path, metavar="PATH", help="for web: copy Pyodide from its npm tarball or folder"
    )
    _add_exercise_options(bundle)


_COMMANDS = {
    "check": _check,
    "grade": _grade,
    "exercises": _exercises,
    "new": _new,
    "verify": _verify,
    "starter": _starter,
    "bundle": _bundle,
}


def _add_exercise_options(
    command: ArgumentParser,
    default: str | None = "hanoi",
    remark: str = "default: hanoi",
    action: str | type[Action] = _Once,
) -> None:
    command.add_argument(
        "--exercise",
        action=action,
        default=default,
        type=_expanded,
        metavar="NAME_OR_PATH",
        help=f"see `grader exercises` ({remark})",
    )
    command.add_argument(
        "--language", action=_Once, choices=tuple(BY_NAME), help="default: the exercise's, or that of the files"
    )
    command.add_argument("--sizes", action=_Once, metavar="LIST", help="grade only these sizes, like 1-6,20")
    command.add_argument("--call", action=_Once, metavar="CALL", help="another call, like 'Hanoi(src, buf, dest, n)'")
