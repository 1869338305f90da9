"""Small changes to the student's file, each of which would undo one well-known mistake.

The host tries them in turn. A change that makes the failing cases pass is the evidence for naming that mistake.
Students are told the line, never the change, and no repaired run earns marks.
"""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any, NamedTuple

from grader.model.protocol import Cause

from . import parsing

_METHODS = {"pop", "peek", "top", "is_empty", "isEmpty", "empty", "size"}

Edit = tuple[ast.AST, str, Any]
"""A node, one of its fields, and the field's new value."""


class Repair(NamedTuple):
    cause: Cause
    line: int
    edits: list[Edit]


def repaired(path: str, statements: list[parsing.Statement], repair: Repair) -> list[parsing.Statement]:
    before = [(node, field, getattr(node, field)) for node, field, _ in repair.edits]
    try:
        for edit in repair.edits:
            setattr(*edit)
        return parsing.compile_each(path, [ast.fix_missing_locations(each.node) for each in statements])
    finally:
        for edit in before:
            setattr(*edit)


def find(statements: list[parsing.Statement]) -> list[Repair]:
    module = ast.Module([statement.node for statement in statements], [])
    nodes = list(ast.walk(module))
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    numbers = {"n"} | {
        node.left.id for node in nodes if isinstance(node, ast.BinOp) and isinstance(node.left, ast.Name)
    }
    repairs = [*_call_methods(nodes), *_look_at_the_top(nodes), *_run_generators(nodes, functions)]
    for function in functions:
        repairs += _lower_base_case(function)
    for function in functions:
        repairs += _reorder_stacks(function, {other.name for other in functions}, numbers)
    return repairs


def _calls_to(names: set[str], within: ast.AST) -> list[ast.Call]:
    return [node for node in ast.walk(within) if _is_call_to(names, node)]  # type: ignore[misc]


def _is_call_to(names: set[str], node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names


def _call_methods(nodes: list[ast.AST]) -> Iterator[Repair]:
    lines: list[int] = []

    def called(value: Any) -> Any:
        if isinstance(value, list):
            return [called(item) for item in value]
        if isinstance(value, ast.Attribute) and value.attr in _METHODS and isinstance(value.ctx, ast.Load):
            lines.append(value.lineno)
            return ast.Call(value, [], [])
        return value

    fields = [(node, field, value) for node in nodes for field, value in ast.iter_fields(node) if field != "func"]
    edits = [(node, field, new) for node, field, value in fields if (new := called(value)) != value]
    if edits:
        yield Repair(Cause.METHOD_NOT_CALLED, min(lines), edits)


def _look_at_the_top(nodes: list[ast.AST]) -> Iterator[Repair]:
    bottoms = [
        node
        for node in nodes
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and node.slice.value == 0
    ]
    if bottoms:
        edits: list[Edit] = [(node, "slice", ast.Constant(-1)) for node in bottoms]
        yield Repair(Cause.TOP_AT_INDEX_ZERO, min(node.lineno for node in bottoms), edits)


def _run_generators(nodes: list[ast.AST], functions: list[ast.FunctionDef]) -> Iterator[Repair]:
    generators = {f.name for f in functions if any(isinstance(n, ast.Yield | ast.YieldFrom) for n in ast.walk(f))}
    idle = [node for node in nodes if isinstance(node, ast.Expr) and _is_call_to(generators, node.value)]
    if idle:
        edits: list[Edit] = [(node, "value", ast.List([ast.Starred(node.value)])) for node in idle]
        yield Repair(Cause.GENERATOR_NOT_RUN, min(node.lineno for node in idle), edits)


def _lower_base_case(function: ast.FunctionDef) -> Iterator[Repair]:
    if not _calls_to({function.name}, function):
        return
    for node in ast.walk(function):
        if isinstance(node, ast.If) and isinstance(node.test, ast.Compare):
            bound = node.test.comparators[0]
            if isinstance(bound, ast.Constant) and type(bound.value) is int and bound.value in (1, 2):
                yield Repair(Cause.BASE_CASE_SKIPS_DISK, node.lineno, [(bound, "value", bound.value - 1)])


def _reorder_stacks(function: ast.FunctionDef, callees: set[str], numbers: set[str]) -> Iterator[Repair]:
    stacks = [parameter.arg for parameter in function.args.args if parameter.arg not in numbers]
    if len(stacks) > 4:
        return
    for call in _calls_to(callees, function):
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        names = [node for node in given if isinstance(node, ast.Name) and node.id in stacks]
        for order in permutations(stacks, len(names)):
            if list(order) != [name.id for name in names]:
                edits: list[Edit] = [(name, "id", new) for name, new in zip(names, order, strict=True)]
                yield Repair(Cause.WRONG_STACKS_IN_CALL, call.lineno, edits)
