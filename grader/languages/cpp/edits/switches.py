"""An edit's patches are (switch, position, ""). Every switch begins at position 0, which is the code as it is."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.core.program import Place
from grader.core.words import Cause
from grader.languages.cpp.rewriting import Site
from grader.languages.cpp.run import MOST_SITES
from grader.languages.inspector import Edit


class Switched(NamedTuple):
    edit: Edit
    site: int
    """The statement that must run for it to matter."""


class Switchboard:
    def __init__(self) -> None:
        self.edits: list[Switched] = []
        self._switches = 0

    def new_switch(self) -> int:
        self._switches += 1
        if self._switches == MOST_SITES:
            raise OverflowError
        return self._switches

    def add(self, cause: Cause, site: Site, *settings: tuple[int, int], place: Place | None = None) -> None:
        """One edit, which puts each of these switches in a position."""
        patches = tuple((switch, position, "") for switch, position in settings)
        self.edits.append(Switched(Edit(cause, place or site.place, patches), site.number))

    def toggle(self, cause: Cause, site: Site, place: Place | None = None) -> str:
        """An edit with a switch of its own. Returns C++ that is true while it is on."""
        switch = self.new_switch()
        self.add(cause, site, (switch, 1), place=place)
        return choice(switch)


def choice(switch: int) -> str:
    """C++ for its position."""
    return f"__grader_choice({switch})"


def alternatives(switch: int, expressions: Iterable[str]) -> str:
    """C++ that goes before an expression, and gives one of these instead at each position from 1."""
    return "".join(f"{choice(switch)} == {position} ? {each} : " for position, each in enumerate(expressions, 1))
