"""One function as the search sees it: its text, its names, and what they seem to be for."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from grader.core.words import Cause
from grader.languages import roles

from ...stack import Stack
from ...syntax import FUNCTIONS, blocks, name_of

Function = ast.FunctionDef | ast.AsyncFunctionDef
Patch = tuple[int, int, str]
"""From one byte of the file to another, and the new text."""

_SOURCE = re.compile(r"(?i)(^|_)(src|source|fro?m|start|origin|giver)").search
_TARGET = re.compile(r"(?i)(^|_)(de?st|target|to($|_|[^a-z])|end|goal|finish|taker)").search
_ROLE_KINDS: dict[type | None, str] = {Stack: roles.STACK, int: roles.NUMBER, str: "text", None: roles.UNKNOWN}
_STACK_METHODS = {"push", "pop", "peek", "top", "is_empty", "isEmpty", "empty", "size"}


class Candidate(NamedTuple):
    """An edit of one file, before it is ranked among those of all files."""

    rank: int
    """Lower for what is more likely to be the student's slip."""
    cause: Cause
    line: int
    patches: list[Patch]


class Text:
    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self._starts = [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def span(self, node: Any) -> tuple[int, int]:
        return self._starts[node.lineno - 1] + node.col_offset, self._starts[node.end_lineno - 1] + node.end_col_offset

    def whole_span(self, node: Any) -> tuple[int, int]:
        """With any decorators."""
        start, end = self.span(node)
        decorators = getattr(node, "decorator_list", None)
        return self.data.rfind(b"@", 0, self.span(decorators[0])[0]) if decorators else start, end

    def of(self, node: Any) -> str:
        return self.data[slice(*self.whole_span(node))].decode()

    def margin(self, node: Any) -> str | None:
        """None if something else comes before it on its line."""
        before = self.data[self._starts[node.lineno - 1] : self.span(node)[0]].decode()
        return None if before.strip() else before

    def replacing(self, node: Any, new: str) -> Patch:
        return *self.whole_span(node), new


class Scope:
    def __init__(
        self, function: Function, text: Text, kinds: dict[str, type], outer: "Scope | None", known: set[str]
    ) -> None:
        """`known` are the file's globals."""
        self.function = function
        self.text = text
        arguments = function.args
        self.parameters = [each.arg for each in (*arguments.posonlyargs, *arguments.args) if each.arg != "self"]
        self.is_method = [each.arg for each in arguments.args[:1]] == ["self"]
        self.statements = list(_statements(function))
        nodes = [node for statement in self.statements for node in own_nodes(statement)]
        assigned = (node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        own = [*self.parameters, *(each.arg for each in arguments.kwonlyargs), *assigned]
        self.names: list[str] = list(dict.fromkeys([*own, *(outer.names if outer else ())]))[:16]
        self.kinds: dict[str, type] = (outer.kinds if outer else {}) | _guessed_kinds(nodes) | kinds
        self.is_recursive = any(name_of(node) == function.name for node in nodes)
        self._bound = {*known, *self.names, "self"}
        self._valueless = {name for name in self.names if kinds and name not in kinds and name in _only_changed(nodes)}

    def is_unset(self, name: str) -> bool:
        """Whether nothing gives this name its first value."""
        return name in self._valueless or not (name in self._bound or hasattr(builtins, name))

    def alike(self, name: str) -> list[str]:
        """The other names that hold the same kind of thing, as far as is known."""
        kind = self.kinds.get(name)
        return [other for other in self.names if other != name and (not kind or self.kinds.get(other, kind) is kind)]

    @cached_property
    def size(self) -> str | None:
        """The parameter that counts the items."""
        return roles.size_of(self._variables) or None

    @cached_property
    def places(self) -> list[str]:
        """The names that hold stacks, or else labels."""
        return roles.pegs_of(self._variables)[:4]

    @cached_property
    def _variables(self) -> list[roles.Variable]:
        sums = (node for node in ast.walk(self.function) if isinstance(node, ast.Compare | ast.BinOp))
        computed_with = {node.left.id for node in sums if isinstance(node.left, ast.Name)}
        return [
            roles.Variable(name, _ROLE_KINDS[self.kinds.get(name)], name in self.parameters, name in computed_with)
            for name in self.names
            if self.kinds.get(name) in _ROLE_KINDS
        ]

    def role(self, name: str) -> int:
        """-1 for a name that suggests giving, and 1 for one that suggests taking."""
        if _SOURCE(name) or _TARGET(name):
            return -1 if _SOURCE(name) else 1
        pair = [each for each in self.parameters if each in self.places]
        return {pair[0]: -1, pair[1]: 1}.get(name, 0) if len(pair) == 2 else 0


def own_nodes(statement: ast.stmt) -> Iterator[ast.AST]:
    """Those of its head, and not of the statements under it."""
    if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
        yield statement
        for child in ast.iter_child_nodes(statement):
            if isinstance(child, ast.expr):
                yield from ast.walk(child)


def _statements(node: ast.AST) -> Iterator[ast.stmt]:
    for block in blocks(node):
        for statement in block:
            yield statement
            if not isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                yield from _statements(statement)


def _only_changed(nodes: list[ast.AST]) -> set[str]:
    return {node.target.id for node in nodes if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name)}


def _guessed_kinds(nodes: list[ast.AST]) -> dict[str, type]:
    """For variables that the run did not reach."""
    kinds: dict[str, type] = {}
    for node in nodes:
        if isinstance(node, ast.BinOp) and isinstance(node.left, ast.Name) and isinstance(node.right, ast.Constant):
            kinds[node.left.id] = type(node.right.value)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.attr in _STACK_METHODS:
            kinds[node.value.id] = Stack
    return kinds
