"""The calls that led to a moment of a run, as a report shows them."""

from collections.abc import Sequence
from typing import NamedTuple

from grader.core.program import Place
from grader.core.report import Frame
from grader.languages.calls import Call, Moment
from grader.languages.inspector import Record

_OUTER, _INNER = 5, 3


class CallOnLine(NamedTuple):
    """A call in progress, and the line that it has reached."""

    call: Call
    line: int

    @property
    def place(self) -> Place:
        return Place(self.call.file, self.line)


def chain(record: Record, moment: Moment) -> list[CallOnLine]:
    """Outermost first."""
    links = []
    number, line = moment
    while number >= 0:
        call = record.calls[number]
        links.append(CallOnLine(call, max(line, 1)))
        number, line = call.caller, call.callers_line
    return links[::-1]


def folded(links: Sequence[CallOnLine]) -> tuple[Frame, ...]:
    """With the middle of a long chain left out."""
    frames = [Frame(*link.place, link.call.text) for link in links]
    if len(links) <= _OUTER + _INNER:
        return tuple(frames)
    last_outer = links[_OUTER - 1]
    left_out = max(0, links[-_INNER].call.depth - last_outer.call.depth - 1)
    return *frames[: _OUTER - 1], Frame(*last_outer.place, last_outer.call.text, left_out), *frames[-_INNER:]
