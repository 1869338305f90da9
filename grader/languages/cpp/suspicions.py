"""What the compiler warned of, in the statements that a run came to."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from grader.core.program import Ending, Place
from grader.core.words import Cause
from grader.languages.cpp import respelling
from grader.languages.cpp.diagnostics import Diagnostic
from grader.languages.cpp.rewriting import Site, condition_of
from grader.languages.cpp.syntax import Node, SyntaxTree, bare, callee, walk
from grader.languages.inspector import Clue

_CAUSES = (
    ("uninitialized when used here", Cause.UNSET_NAME),
    ("is used uninitialized whenever", Cause.UNSET_NAME),
    ("using the result of an assignment as a condition", Cause.WRONG_OPERATION),
    ("format specifies type", Cause.WRONG_FORMAT),
    ("more '%' conversions than data arguments", Cause.WRONG_FORMAT),
)
_UNSET_NUMBERS = [
    int.from_bytes(byte * size, "big", signed=is_signed)
    for byte, size, is_signed in product((b"\xaa", b"\xcd"), (2, 4, 8), (True, False))
]
_MOST_COUNTED = 100


def warned_of(
    warnings: list[Diagnostic], names: Mapping[str, str], tree: SyntaxTree, ran: Sequence[Site]
) -> Iterator[Clue]:
    """`names` are the student's files, by the compiler's paths."""
    for warning in warnings:
        cause = next((cause for said, cause in _CAUSES if said in warning.message), None)
        if cause and warning.location.path in names and not respelling.is_about_width(warning):
            place = Place(names[warning.location.path], warning.location.line)
            if any(_is_in(place, site, tree) for site in ran):
                yield Clue(cause, place)
    for site in ran:
        if any(map(_is_two_to_the_power, walk(_own_part(site)))):
            yield Clue(Cause.WRONG_OPERATION, site.place)


def missing_returns(tree: SyntaxTree, ran: Sequence[Site], gives_total: str) -> Iterator[Clue]:
    """Of functions whose result is used. `gives_total` names one whose result the grader uses."""
    used = {gives_total}
    for site in ran:
        dropped = bare(site.node) if site.is_expression else None
        function = tree.functions[site.function].name
        # A result that a function only hands on from itself is used if its own is.
        handed_on = bare(site.node["inner"][0]) if site.node["kind"] == "ReturnStmt" and "inner" in site.node else None
        for node in walk(_own_part(site)):
            if node is not dropped and not (node is handed_on and callee(node) == function):
                used.add(callee(node) or "")
    for site in ran:
        function = tree.functions[site.function].name
        if function in used and tree.sources[site.place.file].startswith(respelling.NO_VALUE.encode(), site.start):
            yield Clue(Cause.MISSING_RETURN, site.place, function)


def unset_total(ending: Ending) -> Iterator[Clue]:
    """A total that was counted up from the pattern of unset memory."""
    if ending.total:
        is_unset = any(abs(ending.total.moves - pattern) < _MOST_COUNTED for pattern in _UNSET_NUMBERS)
    else:
        is_unset = bool(re.search(r"\bnan\b|\de\+66\b", ending.output.tail[-100:]))
    if is_unset:
        yield Clue(Cause.UNSET_NAME)


def _own_part(site: Site) -> Node:
    """Without the statements that are under it."""
    return site.node if site.is_simple else condition_of(site.node)


def _is_in(place: Place, site: Site, tree: SyntaxTree) -> bool:
    end = _own_part(site).get("range", {}).get("end", {})
    last_offset = end.get("expansionLoc", end).get("offset", site.start)
    return place.file == site.place.file and site.place.line <= place.line <= tree.line_of(place.file, last_offset)


def _is_two_to_the_power(node: Node) -> bool:
    """The compiler would warn of `2 ^ 3`, but not of `2 ^ n`."""
    return node.get("opcode") == "^" and bare(node["inner"][0]).get("value") == "2"
