"""What one run shows: which lines ran, and what kind of thing each variable held."""

import ast
import sys
from collections import Counter, defaultdict
from types import CodeType

from ...stack import Stack
from ...syntax import is_docstring
from ..outline import last_own_line

_MOST_LOOKS = 3
_TOP_LEVEL = "<module>"


class Coverage:
    def __init__(self) -> None:
        self.failed_at: set[tuple[str, int]] = set()
        """The lines that an error passed through."""
        self._counts: Counter[tuple[str, int]] = Counter()
        self._top_level_lines: set[tuple[str, int]] = set()
        self._kinds: dict[tuple[str, str], dict[str, type]] = defaultdict(dict)

    def on_line(self, code: CodeType, line: int) -> None:
        place = code.co_filename, line
        self._counts[place] += 1
        if self._counts[place] > _MOST_LOOKS:
            return
        if code.co_name == _TOP_LEVEL:
            self._top_level_lines.add(place)
        kinds = self._kinds[code.co_filename, code.co_name]
        for name, value in sys._getframe(1).f_locals.items():
            if value is not None:
                kinds.setdefault(name, Stack if isinstance(value, Stack) else type(value))

    def forget_functions(self) -> None:
        self._counts = Counter(self._top_level_lines)
        self._kinds = defaultdict(dict, {key: kinds for key, kinds in self._kinds.items() if key[1] == _TOP_LEVEL})

    def lines(self) -> list[tuple[str, int]]:
        return list(self._counts)

    def kinds(self, path: str, function: str) -> dict[str, type]:
        return self._kinds[path, function]

    def ran(self, path: str, node: ast.stmt) -> bool:
        """For a compound statement, whether its head did."""
        if isinstance(node, ast.Global | ast.Nonlocal) or is_docstring(node):
            return False
        return any((path, line) in self._counts for line in range(node.lineno, last_own_line(node) + 1))
