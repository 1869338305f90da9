"""The student's calls in progress, without the grader's and the library's."""

import sys
from collections.abc import Callable, Container
from inspect import CO_NEWLOCALS
from opcode import opmap
from types import CodeType, FrameType

from grader.languages.calls import CallTree

from ..calling import invoke
from ..endings import Entries
from ..monitor import Monitor
from ..run import Run
from ..source import Source
from ..values import brief

# The variables that each instruction sets. Two small numbers may share one argument.
_STORES: dict[int | None, Callable[[int], tuple[int, ...]]] = {
    opmap.get("STORE_FAST"): lambda argument: (argument,),
    opmap.get("STORE_DEREF"): lambda argument: (argument,),
    opmap.get("STORE_FAST_LOAD_FAST"): lambda argument: (argument >> 4,),
    opmap.get("STORE_FAST_STORE_FAST"): lambda argument: divmod(argument, 16),
}
_MOST_ARGUMENTS = 12


def in_progress(
    source: Source, innermost: FrameType, line: int | None = None, known: Container[FrameType] = ()
) -> Entries:
    """Back to a known frame, or else to the grader's own call, which may stand inside the student's program."""
    entries = []
    frame: FrameType | None = innermost
    while frame and frame.f_code is not Run.guarded.__code__:
        if source.is_own_frame(frame):
            entries.append((frame, (line if frame is innermost else None) or frame.f_lineno or 1))
            if frame in known:
                break
        frame = frame.f_back
    return entries[::-1]


class Arguments:
    """Knows what each call was given, even after the function has changed its parameters."""

    def __init__(self, monitor: Monitor, codes: list[CodeType]) -> None:
        self._given: dict[int, tuple[CodeType, list[object]]] = {}
        monitor.listen(list(filter(_changes_parameters, codes)), "PY_START", self._on_start)

    def new_tree(self) -> CallTree[FrameType]:
        return CallTree(self._describe)

    def _on_start(self, code: CodeType, offset: int) -> None:
        frame = sys._getframe(1)
        self._given[id(frame)] = code, _parameter_values(frame)

    def _describe(self, frame: FrameType) -> tuple[str, str, tuple[str, ...]]:
        code = frame.f_code
        if not code.co_flags & CO_NEWLOCALS:
            return code.co_filename, "", ()
        return code.co_filename, code.co_name, tuple(self._shown(frame)[:_MOST_ARGUMENTS])

    def _shown(self, frame: FrameType) -> list[str]:
        caller = frame.f_back
        if caller and caller.f_code is invoke.__code__:  # The grader's own call is shown as the exercise wrote it.
            named = (f"{name}={brief(value)}" for name, value in caller.f_locals["named"].items())
            return [*map(brief, caller.f_locals["given"]), *named]
        code, given = self._given.get(id(frame), (None, []))
        if code is not frame.f_code:
            given = _parameter_values(frame)
        is_method = frame.f_code.co_varnames[:1] == ("self",)
        return list(map(brief, given[1:] if is_method else given))


def _parameter_values(frame: FrameType) -> list[object]:
    code, values = frame.f_code, frame.f_locals
    return [values.get(name) for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]]


def _changes_parameters(code: CodeType) -> bool:
    count = code.co_argcount + code.co_kwonlyargcount
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation in _STORES and min(_STORES[operation](argument)) < count:
            return True
    return False
