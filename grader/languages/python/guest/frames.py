"""Describes the student's calls in progress, leaving out the grader's and the library's."""

import sys
import traceback
from collections.abc import Callable
from inspect import CO_NEWLOCALS
from opcode import opmap
from types import CodeType, FrameType, MethodType

from .stack import Stack

STUDENT_MARK = "__student_file__"
"""The global that holds, in each of the student's modules, the path of its file."""

Frame = tuple[str, int, str, int]
"""(file, line, call, how many deeper calls are left out before the next)"""

Entries = list[tuple[FrameType, int]]
"""Calls in progress, outermost first, each with the line that it has reached."""

_OUTER, _INNER = 5, 3
# The variables that each instruction sets. Two small numbers may share one argument.
_STORES: dict[int | None, Callable[[int], tuple[int, ...]]] = {
    opmap.get("STORE_FAST"): lambda argument: (argument,),
    opmap.get("STORE_DEREF"): lambda argument: (argument,),
    opmap.get("STORE_FAST_LOAD_FAST"): lambda argument: (argument >> 4,),
    opmap.get("STORE_FAST_STORE_FAST"): lambda argument: divmod(argument, 16),
}
_given: dict[int, tuple[CodeType, list[object]]] = {}


def student_file(frame: FrameType) -> str | None:
    path: str | None = frame.f_globals.get(STUDENT_MARK)
    # Code from `exec` or a dataclass borrows the module's globals, but its lines are not the file's.
    return path if path == frame.f_code.co_filename else None


def brief(value: object, depth: int = 2) -> str:
    """A short spelling of a value, which runs none of the student's code and holds no address."""
    if isinstance(value, Stack):
        return str(value.name)[:40]
    if isinstance(value, MethodType):
        return f"{brief(value.__self__, 0)}.{value.__name__}"
    if type(value) is int:
        return repr(value) if value.bit_length() < 64 else "..."
    if type(value) is str:
        return repr(value if len(value) <= 20 else value[:17] + "...")
    if value is None or type(value) in (bool, float):
        return repr(value)
    if type(value) is list or type(value) is tuple:
        shown = [brief(item, depth - 1) for item in value[:4]] if depth else []
        inside = ", ".join(shown + ["..."] * (len(shown) < len(value)))
        return f"[{inside}]" if type(value) is list else f"({inside})"
    return f"<{type(value).__name__}>"


def arguments(frame: FrameType) -> list[object]:
    """The present values of a function's parameters."""
    code, values = frame.f_code, frame.f_locals
    return [values.get(name) for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]]


def changes_parameters(code: CodeType) -> bool:
    count = code.co_argcount + code.co_kwonlyargcount
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in _STORES and min(_STORES[operation](argument)) < count:
            return True
    return False


def note_arguments(code: CodeType, offset: int) -> None:
    """At the start of a call whose parameters may not stay as they were given."""
    frame = sys._getframe(1)
    _given[id(frame)] = code, arguments(frame)


def forget_arguments() -> None:
    _given.clear()


def are_as_given(entries: Entries) -> bool:
    return bool(_given) or not any(map(changes_parameters, {frame.f_code for frame, _ in entries[1:]}))


def call_text(frame: FrameType) -> str:
    if not frame.f_code.co_flags & CO_NEWLOCALS:
        return "top level"
    caller = frame.f_back
    # The grader's own call is known exactly, even after the function has changed its parameters.
    if caller and caller.f_code is call.__code__:
        shown = [
            *map(brief, caller.f_locals["given"]),
            *(f"{k}={brief(v)}" for k, v in caller.f_locals["named"].items()),
        ]
    else:
        code, given = _given.get(id(frame), (None, []))
        given = given if code is frame.f_code else arguments(frame)
        shown = list(map(brief, given[frame.f_code.co_varnames[:1] == ("self",) :]))
    return f"{frame.f_code.co_name}({', '.join(shown)})"[:120]


def call(function: object, given: list[object], named: dict[str, object]) -> object:
    return function(*given, **named)  # type: ignore[operator]


def in_progress(innermost: FrameType, line: int | None = None) -> Entries:
    entries = list(traceback.walk_stack(innermost))
    entries[0] = (innermost, line or innermost.f_lineno)
    return [entry for entry in reversed(entries) if student_file(entry[0])]


def of_error(error: BaseException) -> Entries:
    return [entry for entry in traceback.walk_tb(error.__traceback__) if student_file(entry[0])]


def folded(entries: Entries) -> list[Frame]:
    """Outermost first, with the middle of a long chain left out."""
    left_out = max(0, len(entries) - _OUTER - _INNER)
    kept = entries[:_OUTER] + entries[_OUTER + left_out :]
    return [
        (frame.f_code.co_filename, line or 1, call_text(frame), left_out if place == _OUTER - 1 else 0)
        for place, (frame, line) in enumerate(kept)
    ]
