"""The student's functions and statements, as rows of the host's Outline."""

import ast
from typing import Any

from grader.core.words import Stop, Way
from grader.languages.inspector import StatementKind
from grader.languages.python.protocol import Note

from .. import parsing
from ..run import Observer, Run
from ..syntax import FUNCTIONS, blocks, is_docstring, name_of

_MOST_NAMES = 300
_CONDITIONS = (ast.If, ast.IfExp, ast.While, ast.Match, ast.BoolOp)


class Outliner(Observer):
    """Sends the outline, and ends the run before any code has run."""

    def before_loading(self, run: Run) -> None:
        self._by = run.request["reading"]["by"]
        self._functions: list[tuple[object, ...]] = []
        self._statements: list[tuple[object, ...]] = []
        self._last_lines: list[int] = []
        self._blocks = 0
        files = run.source.own_parsed()
        # Of two functions of one name the later counts, so the entry comes last.
        for self._path in sorted(files, key=lambda path: path == run.source.entry):
            self._top = [statement.node for statement in files[self._path].statements]
            self._functions.append(("", (self._path, 1), "", [], _mentions(self._top), False, False, True, 0))
            self._add_block(self._top, len(self._functions) - 1, -1, None)
        outline = {"functions": self._functions, "statements": self._statements, "last_lines": self._last_lines}
        run.recorder.flush({Note.OUTLINE: outline})
        run.recorder.end(Stop.RETURNED)

    def _add_block(self, block: list[ast.stmt], function: int, guard: int, owner: ast.ClassDef | None) -> None:
        self._blocks += 1
        number = self._blocks
        for node in block:
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                self._add_definition(node, owner)
            elif not (isinstance(node, ast.Global | ast.Nonlocal) or is_docstring(node)):
                self._statements.append((self._kind(node), (self._path, node.lineno), function, guard, number))
                self._last_lines.append(last_own_line(node))
                inner_guard = len(self._statements) - 1
                for inner in blocks(node):
                    self._add_block(inner, function, inner_guard, None)

    def _add_definition(self, node: Any, owner: ast.ClassDef | None) -> None:
        is_class = isinstance(node, ast.ClassDef)
        arguments = [] if is_class else [*node.args.posonlyargs, *node.args.args]
        parameters = [each.arg for each in arguments if not (owner and each.arg in ("self", "cls"))]
        bindings = [each for each in self._top if node.name in parsing.bound_names(each)] if node in self._top else []
        self._functions.append(
            (
                node.name,
                (self._path, node.lineno),
                owner.name if owner else "",
                parameters[:_MOST_NAMES],
                _mentions(node.body),
                any(isinstance(part, _CONDITIONS) for part in ast.walk(node)),
                is_class,
                (owner or node) in self._top,
                bindings[-1].lineno if bindings and bindings[-1] is not node else 0,
            )
        )
        self._add_block(node.body, len(self._functions) - 1, -1, node if is_class else None)

    def _kind(self, node: ast.stmt) -> StatementKind:
        if isinstance(node, ast.While | ast.For | ast.AsyncFor):
            return StatementKind.LOOP
        if makes_a_move(node, self._by):
            return StatementKind.MOVE
        return StatementKind.LEAVE if isinstance(node, ast.Return | ast.Break | ast.Continue) else StatementKind.OTHER


def last_own_line(node: ast.stmt) -> int:
    """For a compound statement, the last line of its head."""
    first_block = next(blocks(node), None)
    return max(node.lineno, first_block[0].lineno - 1) if first_block else node.end_lineno or node.lineno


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
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    return "print" in names and len(names) > 2


def _mentions(body: list[ast.stmt]) -> list[str]:
    """Not those of the functions that are defined in it."""
    pending: list[ast.AST] = list(body)
    names = set()
    for node in pending:
        if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
            names.add(name_of(node))
            pending += ast.iter_child_nodes(node)
    return sorted(names - {""})[:_MOST_NAMES]
