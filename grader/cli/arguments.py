"""Every command's options and help."""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from functools import partial
from pathlib import Path
from typing import NoReturn

from grader.errors import UsageError
from grader.render import FORMATS

# A fixed width spares every run the import that asks the terminal for its own.
_FORMATTER = partial(RawDescriptionHelpFormatter, width=100, max_help_position=30)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message} (see `{self.prog} --help`)")


def parser() -> ArgumentParser:
    top = _Parser(
        prog="grader",
        description="Grades Tower of Hanoi and other stack puzzles, in a sandbox.",
        epilog="To begin:  grader check solution.py",
        formatter_class=_FORMATTER,
    )
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str) -> ArgumentParser:
        description = f"{summary[0].upper()}{summary[1:]}."
        return commands.add_parser(
            name, help=summary, description=description, epilog=epilog, formatter_class=_FORMATTER
        )

    check = command(
        "check",
        "grade one submission",
        "Exits 0 if it passed, 1 if it failed or could not be run, and 2 if there is no grade.",
    )
    check.add_argument("path", nargs="?", default=".", metavar="PATH", help="a file, notebook or folder (default: .)")
    _add_exercise_options(check)
    check.add_argument("--format", choices=FORMATS, help="default: text, or what the name of --output implies")
    check.add_argument("--output", type=Path, metavar="FILE", help="write the report here instead of printing it")
    check.add_argument("--trace", type=Path, metavar="FILE", help="write every push and pop here, as JSON Lines")

    exercises = command("exercises", "list the exercises, or show one's statement", "Example:  grader exercises hanoi")
    exercises.add_argument("name", nargs="?", metavar="NAME", help="a shipped exercise, or the path of your own")

    new = command("new", "write a new exercise to start from", "Example:  grader new my-puzzle")
    new.add_argument("folder", type=Path, metavar="DIR", help="where to write it; nothing there is overwritten")

    verify = command(
        "verify",
        "prove an exercise sound, and grade its examples",
        "Exits 0 if all holds, 1 if an example is not as its folder says,\nand 2 if the exercise has a mistake.",
    )
    verify.add_argument("exercise", metavar="EXERCISE", help="a shipped exercise, or the path of your own")
    verify.add_argument("--examples", type=Path, metavar="DIR", help="default: the folder that the exercise names")
    return top


def _add_exercise_options(command: ArgumentParser) -> None:
    command.add_argument(
        "--exercise", default="hanoi", metavar="NAME_OR_PATH", help="see `grader exercises` (default: hanoi)"
    )
    command.add_argument("--sizes", metavar="LIST", help="grade only these sizes, like 1-6,20")
    command.add_argument("--call", metavar="CALL", help="another name or order, like 'Hanoi(src, buf, dest, n)'")
