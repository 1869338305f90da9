"""Lists the edits for the code that a call can reach, the likeliest first."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from grader.core.protocol import Cause, Reading, Way

from .. import parsing
from ..loader import Source
from ..syntax import FUNCTIONS, blocks, name_of
from . import coverage, expressions, steps
from .coverage import Coverage
from .scope import Edit, Scope, Text, own_nodes

_MOST_EDITS = 1500
_MOST_STATEMENTS = 120
_LONGEST_PATCH = 500
_UNREACHED = 100


def survey(source: Source, seen: Coverage, reading: Reading, with_edits: bool) -> dict[str, Any]:
    edits: list[tuple[int, Cause, str, int, object]] = []
    moves = []
    for path, parsed in source.students_parsed():
        nodes = [statement.node for statement in parsed.statements]
        moves += [(path, *each) for each in coverage.moves(seen, path, nodes, reading["by"])][:50]
        for is_reached, edit in _edits(path, parsed.text, nodes, seen, reading) if with_edits else ():
            if sum(len(patch[2]) for patch in edit.patches) <= _LONGEST_PATCH:
                edits.append((edit.rank + _UNREACHED * (not is_reached), edit.cause, path, edit.line, edit.patches))
    edits.sort(key=lambda edit: edit[0])
    return {"moves": moves[:200], "edits": [(rank < _UNREACHED - 1, *rest) for rank, *rest in edits[:_MOST_EDITS]]}


def _edits(
    path: str, code: str, nodes: list[ast.stmt], seen: Coverage, reading: Reading
) -> Iterator[tuple[bool, Edit]]:
    """Each with whether the failing run came to it, as it must for that edit alone to be a repair."""
    text = Text(code)
    every = list(_functions(nodes, None))
    top: Any = ast.FunctionDef("<module>", ast.arguments(), [node for node in nodes if _is_plain(node)])  # type: ignore[call-arg, call-overload]
    entered = [function for function, _ in every if any(seen.ran(path, each) for each in function.body)]
    mentioned = {name_of(node) for each in entered for node in ast.walk(each)}
    unused = [function for function, _ in every if function not in entered and function.name not in mentioned]
    kept = [
        *entered,
        *(function for function, _ in every if function.name in mentioned),
        *unused[:2] * (len(every) < 6),
    ]
    known = {name for node in nodes for name in parsing.bound_names(node)}
    scopes: dict[ast.AST | None, Scope] = {}
    for function, outer in every:
        if function in kept:
            scopes[function] = Scope(function, text, seen.kinds(path, function.name), scopes.get(outer), known)
    callees = {scope.function.name: scope for scope in scopes.values()}
    ordered = sorted(scopes.values(), key=lambda scope: scope.function not in entered)
    if top.body:
        ordered.append(Scope(top, text, seen.kinds(path, "<module>"), None, known))
    yield from ((True, edit) for edit in expressions.habits(ordered))
    for before, after in pairwise(nodes):
        if before in entered and _is_plain(after):
            yield from ((True, edit) for edit in steps.taken_in(scopes[before], after))
    room = _MOST_STATEMENTS
    for scope in ordered:
        if len(scope.statements) <= room:
            room -= len(scope.statements)
            for statement in scope.statements:
                is_reached = seen.ran(path, statement)
                yield from ((is_reached, edit) for edit in expressions.edits(scope, statement, callees))
                if (path, statement.lineno) in seen.failed_at or (
                    is_reached and _states_a_move(statement, callees, reading)
                ):
                    yield from ((True, edit) for edit in expressions.of_another_kind(scope, statement))
            if scope.function is not top:
                yield from ((seen.ran(path, node), edit) for node, edit in steps.edits(scope, callees, reading))


def _states_a_move(statement: ast.stmt, callees: dict[str, Scope], reading: Reading) -> bool:
    """A label and a count can be confused there without any error."""
    calls = (node for node in own_nodes(statement) if isinstance(node, ast.Call))
    hands_on = any(expressions.callee_name(call) in callees for call in calls)
    return reading["by"] != Way.STACKS and (hands_on or coverage.makes_a_move(statement, reading["by"]))


def _is_plain(node: ast.stmt) -> bool:
    return not isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom))


def _functions(block: list[ast.stmt], outer: ast.AST | None) -> Iterator[tuple[Any, ast.AST | None]]:
    for node in block:
        if isinstance(node, FUNCTIONS):
            yield node, outer
        for inner in blocks(node):
            yield from _functions(inner, node if isinstance(node, FUNCTIONS) else outer)
