"""What one run shows: which lines ran, what kind of thing each variable held, and any move that never ran."""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType

from grader.core.protocol import Blocker, Way

from ..stack import Stack
from ..syntax import FUNCTIONS, blocks, is_docstring, name_of

_MOST_LOOKS = 3


class Coverage:
    def __init__(self) -> None:
        self.failed_at: set[tuple[str, int]] = set()
        """The lines that an error passed through."""
        self._lines: dict[tuple[str, int], int] = defaultdict(int)
        self._kinds: dict[tuple[str, str], dict[str, type]] = defaultdict(dict)

    def on_line(self, code: CodeType, line: int) -> None:
        self._lines[code.co_filename, line] += 1
        if self._lines[code.co_filename, line] <= _MOST_LOOKS:
            kinds = self._kinds[code.co_filename, code.co_name]
            for name, value in sys._getframe(1).f_locals.items():
                if value is not None:
                    kinds.setdefault(name, Stack if isinstance(value, Stack) else type(value))

    def kinds(self, path: str, function: str) -> dict[str, type]:
        return self._kinds[path, function]

    def ran(self, path: str, node: ast.stmt) -> bool:
        """For a compound statement, whether its head did."""
        body = getattr(node, "body", None)
        last = max(node.lineno, body[0].lineno - 1) if body else node.end_lineno or node.lineno
        has_no_code = isinstance(node, ast.Global | ast.Nonlocal) or is_docstring(node)
        return not has_no_code and any((path, line) in self._lines for line in range(node.lineno, last + 1))


def makes_a_move(node: ast.stmt, by: Way) -> bool:
    if any(blocks(node)):
        return False
    parts = list(ast.walk(node))
    calls = [part.func for part in parts if isinstance(part, ast.Call)]
    methods = {call.attr for call in calls if isinstance(call, ast.Attribute)}
    if by == Way.STACKS:
        return "push" in methods or methods >= {"append", "pop"}
    if by == Way.RETURNING:
        return "append" in methods or any(isinstance(part, ast.Yield) for part in parts)
    names = [part.id for part in parts if isinstance(part, ast.Name)]
    return "print" in names and len(set(names)) > 2


def moves(coverage: Coverage, path: str, nodes: list[ast.stmt], by: Way) -> Iterator[tuple[int, Blocker | None, int]]:
    """Each line that makes a move, what kept it from running if anything did, and the line of that."""

    def visit(block: list[ast.stmt], blocker: tuple[Blocker, int] | None) -> Iterator[tuple[int, Blocker | None, int]]:
        last_ran = None
        for node in block:
            ran = coverage.ran(path, node)
            why = None if ran else blocker
            if not ran and last_ran:
                leaving = (
                    each for each in ast.walk(last_ran) if isinstance(each, ast.Return | ast.Break | ast.Continue)
                )
                left = next((each for each in leaving if coverage.ran(path, each)), None)
                why = (Blocker.LEAVES, left.lineno) if left else (Blocker.STOPS, last_ran.lineno)
            last_ran = node if ran else last_ran
            if makes_a_move(node, by):
                yield (node.lineno, why[0], why[1]) if why else (node.lineno, None, 0)
            inner = (Blocker.NOT_CALLED if isinstance(node, FUNCTIONS) else Blocker.CONDITION), node.lineno
            for each in blocks(node):
                yield from visit(each, why or inner)

    mentioned = {name_of(part) for node in nodes for part in ast.walk(node)}
    for node in nodes:
        for function in node.body if isinstance(node, ast.ClassDef) else [node]:
            if isinstance(function, FUNCTIONS):
                # If a call to it is written, the mistake is in whatever kept that call from running.
                blocker = Blocker.STOPS if function.name in mentioned else Blocker.NOT_CALLED
                yield from visit(function.body, (blocker, function.lineno))
