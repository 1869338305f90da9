"""Tells a folder or zip that wraps the class from one that is a student's own."""

import re
from contextlib import suppress

from grader.course import download
from grader.course.download import Damaged, Node, Unpacker, is_archive
from grader.course.layouts import recognise
from grader.submission import Refused, is_source

_MOST_SECTIONS = 20
_LOOKED_AT = 50
_PROJECT_PARTS = re.compile(r"(?i)solution\.py|src|tests?|tests?_.*\.py|.*_tests?\.py")


def unwrapped(nodes: list[Node], function: str) -> list[Node]:
    """What to take the class from instead of these nodes; nothing if they are the class."""
    wrappers = [node for node in nodes if not node.file or is_archive(node.name)]
    if not 0 < len(wrappers) <= _MOST_SECTIONS or any(node.file and is_source(node.name) for node in nodes):
        return []
    if len(wrappers) > 1:
        return _sections(wrappers)
    inside = _inside(wrappers[0])
    if recognise(inside)[1]:
        return inside
    solutions = sum(_has_solution(node, function) for node in inside[:_LOOKED_AT])
    if any(not (node is wrappers[0] or node.is_nobodys) for node in nodes):
        # Beside a PDF, say, it may be one of two students. Only a student with three solutions would be mistaken.
        return [*inside, *(node for node in nodes if node is not wrappers[0])] if solutions > 2 else []
    names = [node.name for node in inside if not node.is_nobodys]
    is_project = any(map(_PROJECT_PARTS.fullmatch, names)) or (len(names) == 1 and is_source(names[0]))
    return inside if solutions > 1 or not is_project else []


def defines(text: str, function: str) -> bool:
    """A guess from the text alone, for choosing where to look. Only the sandbox parses a student's code."""
    return re.search(rf"\bdef\s+{function}\b", text) is not None


def _inside(node: Node) -> list[Node]:
    return download.archive_nodes(Unpacker().open(node.file)) if node.file else node.children()


def _sections(wrappers: list[Node]) -> list[Node]:
    """Several downloads from one course site, side by side."""
    everything = []
    with suppress(Refused, Damaged, OSError):  # Then it is a student's, and is reported as theirs.
        for wrapper in wrappers:
            inside = _inside(wrapper)
            if len({part.id for part in recognise(inside)[1]}) < 2:
                return []
            everything += inside
        return everything
    return []


def _has_solution(node: Node, function: str) -> bool:
    with suppress(Refused, Damaged, OSError):
        sources = [entry for entry in ([node.file] if node.file else node.entries()) if is_source(entry.path)]
        return any(defines(entry.read(2**18).decode("latin-1"), function) for entry in sources[:_LOOKED_AT])
    return False
