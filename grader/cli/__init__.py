"""The command line: arguments and exit codes.

A check is mostly start-up, so each command is a module that is imported only when it is the one asked for.
"""

import gc
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from grader.cli.arguments import parser
from grader.common.errors import GraderError, UsageError
from grader.common.text import printable

PASSED, FAILED, TROUBLE, INTERRUPTED = 0, 1, 2, 130


def run() -> NoReturn:
    """The program's entry point."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A legacy code page cannot spell everything.
    gc.set_threshold(50_000)  # Imports make many objects and no garbage.
    status = main(sys.argv[1:])
    with suppress(OSError):
        sys.stderr.flush()
    # Everything is written. Taking the interpreter down in good order would only add to the wait.
    os._exit(status)


def main(arguments: list[str]) -> int:
    try:
        options = parser(arguments[:1]).parse_args(arguments)
        status: int = import_module(f"grader.cli.{options.command}").run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _give_up("interrupted", INTERRUPTED)
    except BrokenPipeError:
        return TROUBLE
    except (UsageError, GraderError) as error:
        return _give_up(str(error))
    except OSError as error:
        return _give_up(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
    except Exception as error:
        # Python's own exit status for this would be 1, which says that the submission failed.
        if os.environ.get("GRADER_DEBUG"):
            sys.excepthook(type(error), error, error.__traceback__)
        return _give_up(f"internal error, {type(error).__name__}: {error} (set GRADER_DEBUG=1 to see where)")
    return status


def _give_up(message: str, status: int = TROUBLE) -> int:
    print(f"grader: {printable(message)}", file=sys.stderr)
    return status
