"""Numbers the calls that a watcher comes upon, so that a place in a run is just a call's number and a line."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

MOST_DEPTH = 1200
"""Of a deeper chain of calls, the middle is left out."""
_INNERMOST = 3

Key = TypeVar("Key", bound=Hashable)


class Call(NamedTuple):
    caller: int
    """Its number, or -1 for the outermost call."""
    callers_line: int
    depth: int
    file: str
    function: str
    """Empty for the top level of a file."""
    arguments: tuple[str, ...]
    """As they were given, each spelt briefly."""

    @property
    def text(self) -> str:
        return f"{self.function}({', '.join(self.arguments)})"[:120] if self.function else "top level"


class Moment(NamedTuple):
    """Where the code is: in which call, and on which line. The call is -1 where that is not known."""

    call: int = -1
    line: int = 0


class CallTree(Generic[Key]):
    def __init__(self, describe: Callable[[Key], tuple[str, str, tuple[str, ...]]]) -> None:
        """`describe` gives a call's file, function and arguments."""
        self.calls: list[Call] = []
        self.numbers: dict[Key, int] = {}
        self._describe = describe

    def add(self, chain: Sequence[tuple[Key, int]]) -> Moment:
        """Take the calls in progress, outermost first and each with its line. It may begin at any that is known."""
        moment = Moment()
        depth = 0
        for place, (key, line) in enumerate(chain):
            depth += 1
            if MOST_DEPTH - _INNERMOST <= place < len(chain) - _INNERMOST:
                continue
            if key in self.numbers:
                depth = self.calls[self.numbers[key]].depth
            else:
                self.numbers[key] = len(self.calls)
                self.calls.append(Call(moment.call, moment.line, depth, *self._describe(key)))
            moment = Moment(self.numbers[key], line)
        return moment
