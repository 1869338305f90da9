"""An error that ended a run, as facts for the host to judge and to put into words."""

import dis
import re
import traceback
from difflib import get_close_matches
from types import FrameType

from grader.core.words import Stop

from .loader import Loader
from .recorder import Facts
from .source import Source
from .stack import EmptyStackError, Stack

_UNAVAILABLE = re.compile(r"can't start new thread|not available in the grader|wasi does not support")
_LONGEST_TEXT = 300

Entries = list[tuple[FrameType, int]]
"""Calls in progress, outermost first, each with the line that it has reached."""


class CannotCall(BaseException):
    """The code cannot be run as the exercise asks."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts


def of_error(error: BaseException, loader: Loader, was_given_none: bool = False) -> Facts:
    """`was_given_none` says that a driver has had nothing from the student but None."""
    if isinstance(error, CannotCall):
        return error.facts
    source = loader.source
    if isinstance(error, SyntaxError) and error.filename in source.course_files:
        return course_fault(error.filename, error.lineno or 1, error.msg)
    entries = list(traceback.walk_tb(error.__traceback__))
    known = [(frame, line) for frame, line in entries if frame.f_code.co_filename in source.texts]
    facts = described(error, source)
    if not known or source.is_own_frame(known[-1][0]):
        return facts

    frame, line = known[-1]
    path = frame.f_code.co_filename
    if _is_courses_own(error, entries, source):
        return course_fault(path, line, f"{type(error).__name__}: {error}")
    if isinstance(error, AssertionError) and path == source.driver:
        why = str(error)[:_LONGEST_TEXT] or f"the check on line {line} of the driver failed"
        facts |= {"stop": Stop.REJECTED, "detail": why}
    elif was_given_none and "NoneType" in str(error) and not facts["place"]:
        return {"stop": Stop.WRONG_RESULT, "detail": "None", "course_error": [(path, line), True]}
    is_raised_on_purpose = frame.f_code.co_code[frame.f_lasti] == dis.opmap["RAISE_VARARGS"]
    is_refusal = is_raised_on_purpose and (facts["stop"] is Stop.REJECTED or bool(facts["place"]))
    return facts | {"course_error": [(path, line), is_refusal or _concerns_the_student(error, loader)]}


def course_fault(path: str, line: int, why: str) -> Facts:
    subject = f"{path.rpartition('/')[2]}, line {line}"
    return {"stop": Stop.COURSE_FAULT, "subject": subject, "detail": why[:_LONGEST_TEXT]}


def _is_courses_own(error: BaseException, entries: Entries, source: Source) -> bool:
    """No argument of a student's makes a file fail as it loads, or use a name that is not there."""
    course_codes = [frame.f_code for frame, _ in entries if frame.f_code.co_filename in source.course_files]
    if any(code.co_name == "<module>" for code in course_codes):
        return True
    is_missing_name = type(error) in (NameError, ModuleNotFoundError)
    return is_missing_name and entries[-1][0].f_code.co_filename in source.course_files


def _concerns_the_student(error: BaseException, loader: Loader) -> bool:
    if isinstance(error, EmptyStackError | MemoryError):
        return True
    if isinstance(error, RecursionError):
        depth = sum(1 for _ in traceback.walk_tb(error.__traceback__))
        return len(own_entries(error, loader.source)) > depth // 10
    if isinstance(error, AttributeError):
        return loader.is_students(error.obj)
    # As in "Pile.put() takes 1 positional argument".
    called = re.match(r"([\w.]+)\(\) ", str(error)) if isinstance(error, TypeError) else None
    return bool(called and any(called[1] == getattr(code, "co_qualname", "") for code in loader.own_codes()))


def described(error: BaseException, source: Source) -> Facts:
    """What the error was, and at which of the student's lines."""
    if isinstance(error, SyntaxError) and error.filename in source.own:
        place = error.filename, error.lineno or 1
        return {"stop": Stop.SYNTAX_ERROR, "detail": str(error.msg)[:_LONGEST_TEXT], "place": place}
    own = own_entries(error, source)
    facts: Facts = {"place": (own[-1][0].f_code.co_filename, own[-1][1] or 1) if own else None}
    match error:
        case RecursionError():
            return {"stop": Stop.RECURSION, "place": None}  # Which line overflowed is a matter of chance.
        case MemoryError():
            return facts | {"stop": Stop.MEMORY}
        case SystemExit():
            return facts | {"stop": Stop.EXIT}
        case EmptyStackError():
            stop = Stop.EMPTY_POP if error.attempt == "pop" else Stop.EMPTY_PEEK
            return facts | {"stop": stop, "subject": str(error.stack.name)}
        case AttributeError(obj=Stack() as stack):
            attempt = f"{stack.name}.{error.name}"
            return facts | {"stop": Stop.NOT_A_STACK_OPERATION, "subject": str(stack.name), "detail": attempt}
    stop, subject = _what_is_absent(error)
    return facts | {"stop": stop, "subject": subject[:100], "detail": _error_text(error, own)}


def own_entries(error: BaseException, source: Source) -> Entries:
    return [entry for entry in traceback.walk_tb(error.__traceback__) if source.is_own_frame(entry[0])]


def _what_is_absent(error: BaseException) -> tuple[Stop, str]:
    if isinstance(error, ModuleNotFoundError):
        return Stop.NO_MODULE, str(error.name)
    if isinstance(error, EOFError):
        return Stop.NO_INPUT, ""
    if isinstance(error, FileNotFoundError):
        return Stop.NO_FILE, str(error.filename or "")
    if isinstance(error, OSError | RuntimeError) and _UNAVAILABLE.search(str(error)):
        return Stop.NO_SYSTEM, ""
    return Stop.EXCEPTION, ""


def _error_text(error: BaseException, entries: Entries) -> str:
    if isinstance(error, NameError) and error.name and entries:
        # Python's own suggestion for `scr` is the built-in `str`. The student's own names are far likelier.
        frame = entries[-1][0]
        own = [name for name in (*frame.f_locals, *frame.f_globals) if name != error.name]
        if close := get_close_matches(error.name, own[:500], 1, 0.65):
            return f"{type(error).__name__}: {error}. Did you mean: {close[0]!r}?"[:_LONGEST_TEXT]
    summary = traceback.TracebackException(type(error), error, error.__traceback__, limit=0, compact=True)
    lines = [line for line in summary.format_exception_only() if not line.startswith(" ")]
    return lines[0].strip().replace("\n", " ")[:_LONGEST_TEXT]
