"""Notices, in a running program, its own first call of the function that is graded."""

import sys
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType

from .console import Console
from .loader import Loader
from .monitor import Monitor

_TOOL = 3
_MOST_WRAPPERS = 10


def run_until_first_call(
    loader: Loader, console: Console, module: ModuleType, in_its_place: Callable[[], object]
) -> None:
    """Run the entry as a program. `in_its_place` must not return.

    It is called as that call begins, or when the program asks a question to which there is no answer left.
    """
    with Monitor(_TOOL) as monitor:

        def on_start(code: CodeType, offset: int) -> None:
            frame = sys._getframe(1)
            if any(_is_call_of(function, frame) for function in _graded_functions(loader, module)):
                monitor.stop()
                sys.call_tracing(in_its_place, ())  # Otherwise nothing could watch what a monitor's callback runs.

        def on_unanswered() -> None:
            monitor.stop()
            in_its_place()

        console.on_unanswered = on_unanswered
        monitor.listen(loader.own_codes(), "PY_START", on_start)
        loader.run_entry(module)


def _graded_functions(loader: Loader, module: ModuleType) -> Iterator[FunctionType]:
    """As the names stand at this moment."""
    source = loader.source
    values = [vars(module).get(name) for name in source.names]
    if source.function in source.names:
        values = [vars(module).get(source.function)]
    elif source.function:
        values = [getattr(owner, source.function, None) for owner in values]
    for value in values:
        for _ in range(_MOST_WRAPPERS):
            if type(value) is FunctionType:
                yield value
            # A wrapper that is not the student's own code, such as a cache, begins unseen.
            value = getattr(value, "__wrapped__", None) or getattr(value, "__func__", None)
            if value is None:
                break


def _is_call_of(function: FunctionType, frame: FrameType) -> bool:
    """One decorator's wrappers all have the same code, and differ only in what they have closed over."""
    code = frame.f_code
    if code is not function.__code__:
        return False
    for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
        if name in frame.f_locals and frame.f_locals[name] is not cell.cell_contents:
            return False
    return True
