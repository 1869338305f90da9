"""Lists the edits for the code that a call can reach, the likeliest first."""

import ast
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from grader.core.words import Cause, Way
from grader.exercise.answers import Reading

from ... import parsing
from ...source import Source
from ...syntax import FUNCTIONS, blocks, name_of
from ..outline import makes_a_move
from . import expressions, steps
from .coverage import Coverage
from .scope import Candidate, Scope, Text, own_nodes

_MOST_EDITS = 1500
_MOST_STATEMENTS = 120
_LONGEST_PATCH = 500
_MOST_DEMOS = 5


def edits(source: Source, seen: Coverage, reading: Reading, has_call: bool) -> list[tuple[object, ...]]:
    """Rows of the host's Edit. Those that the failing run came to are first, since only they can repair it alone."""
    found = []
    for path, parsed in source.own_parsed().items():
        nodes = [statement.node for statement in parsed.statements]
        text = Text(parsed.text)
        demos = [(True, edit) for edit in _without_demos(text, nodes)] if has_call else []
        for is_reached, edit in (*demos, *_edits(path, text, nodes, seen, reading)):
            if sum(len(patch[2]) for patch in edit.patches) <= _LONGEST_PATCH:
                found.append((is_reached, path, edit))
    found.sort(key=lambda each: (not each[0], each[2].rank))
    return [(edit.cause, (path, edit.line), edit.patches, is_reached) for is_reached, path, edit in found[:_MOST_EDITS]]


def _without_demos(text: Text, nodes: list[ast.stmt]) -> Iterator[Candidate]:
    """Top-level code that calls the file's own functions may have spoilt a global. Leaves out each, and then all."""
    own = {node.name for node in nodes if not _is_plain(node) and hasattr(node, "name")}
    demos = [node for node in _simple_statements(nodes) if _called_names(node) & own]
    for removed in [*([demo] for demo in demos[:_MOST_DEMOS]), demos] if demos else ():
        patches = [text.replacing(node, "pass") for node in removed]
        yield Candidate(-2, Cause.DEMO_CHANGES_STATE, removed[0].lineno, patches[:_MOST_STATEMENTS])


def _simple_statements(block: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in filter(_is_plain, block):
        inner_blocks = list(blocks(node))
        if not inner_blocks:
            yield node
        for inner in inner_blocks:
            yield from _simple_statements(inner)


def _called_names(node: ast.stmt) -> set[str]:
    return {name_of(part.func) for part in ast.walk(node) if isinstance(part, ast.Call)}


def _edits(
    path: str, text: Text, nodes: list[ast.stmt], seen: Coverage, reading: Reading
) -> Iterator[tuple[bool, Candidate]]:
    """Each with whether the failing run came to it."""
    every = dict(_functions(nodes, None))
    entered = [function for function in every if any(seen.ran(path, each) for each in function.body)]
    known = {name for node in nodes for name in parsing.bound_names(node)}
    scopes: dict[ast.AST | None, Scope] = {}
    for function in _worth_editing(list(every), entered):
        scopes[function] = Scope(function, text, seen.kinds(path, function.name), scopes.get(every[function]), known)
    callees = {scope.function.name: scope for scope in scopes.values()}
    ordered = sorted(scopes.values(), key=lambda scope: scope.function not in entered)
    top: Any = ast.FunctionDef("<module>", ast.arguments(), list(filter(_is_plain, nodes)))  # type: ignore[call-arg, call-overload]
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
            yield from _within_statements(path, scope, callees, seen, reading)
            if scope.function is not top:
                yield from ((seen.ran(path, node), edit) for node, edit in steps.edits(scope, callees, reading))


def _worth_editing(functions: list[Any], entered: list[Any]) -> list[Any]:
    """Those that ran or are named by one that did; and in a short file, some that were never called."""
    mentioned = {name_of(node) for each in entered for node in ast.walk(each)}
    unused = [function for function in functions if function not in entered and function.name not in mentioned]
    left_out = unused[2:] if len(functions) < 6 else unused
    return [function for function in functions if function not in left_out]


def _within_statements(
    path: str, scope: Scope, callees: dict[str, Scope], seen: Coverage, reading: Reading
) -> Iterator[tuple[bool, Candidate]]:
    for statement in scope.statements:
        is_reached = seen.ran(path, statement)
        yield from ((is_reached, edit) for edit in expressions.edits(scope, statement, callees))
        has_failed = (path, statement.lineno) in seen.failed_at
        if has_failed or (is_reached and _states_a_move(statement, callees, reading)):
            yield from ((True, edit) for edit in expressions.of_another_kind(scope, statement))


def _states_a_move(statement: ast.stmt, callees: dict[str, Scope], reading: Reading) -> bool:
    """A label and a count can be confused there without any error."""
    calls = (node for node in own_nodes(statement) if isinstance(node, ast.Call))
    hands_on = any(expressions.callee_name(call) in callees for call in calls)
    return reading["by"] != Way.STACKS and (hands_on or makes_a_move(statement, reading["by"]))


def _is_plain(node: ast.stmt) -> bool:
    return not isinstance(node, (*FUNCTIONS, ast.ClassDef, ast.Import, ast.ImportFrom))


def _functions(block: list[ast.stmt], outer: ast.AST | None) -> Iterator[tuple[Any, ast.AST | None]]:
    for node in block:
        if isinstance(node, FUNCTIONS):
            yield node, outer
        for inner in blocks(node):
            yield from _functions(inner, node if isinstance(node, FUNCTIONS) else outer)
