"""The loops and the libraries in the code that a run used."""

import ast
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .. import parsing
from ..source import Source

_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
_IMPORTS = (ast.Import, ast.ImportFrom)
_ALWAYS_ALLOWED = ("__future__", "tracked_stack")

Line = tuple[str, int]


def first_loop_and_library(source: Source, entered: dict[CodeType, dict[str, Any]]) -> tuple[Line | None, Line | None]:
    """`entered` has the code that ran, each with its globals."""
    loops, libraries = [], []
    for path in {code.co_filename for code in entered}:
        codes = [code for code in entered if code.co_filename == path]
        for node in _used(source, path, codes, entered[codes[0]]):
            if isinstance(node, _LOOPS):
                loops.append((path, node.lineno))
            elif isinstance(node, (*_IMPORTS, ast.Name)) and _imports_a_library(source, node):
                libraries.append((path, node.lineno))
    return min(loops, default=None), min(libraries, default=None)


def _imports_a_library(source: Source, node: ast.Import | ast.ImportFrom | ast.Name) -> bool:
    if isinstance(node, ast.Name):
        return node.id == "__import__"
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
    return any(name and name not in _ALWAYS_ALLOWED and not source.locate(name) for name in modules)


def _used(source: Source, path: str, codes: list[CodeType], module: dict[str, Any]) -> list[ast.AST]:
    """The nodes of each function that ran, and of the top-level statements that make the globals that those use."""
    top = [statement.node for statement in source.parsed(path).statements]
    nodes: list[ast.AST] = []
    wanted = {name for code in codes for name in code.co_names}
    if path == source.entry and any(code.co_name == "<module>" for code in codes):
        nodes += (node for each in top if not isinstance(each, _IMPORTS) for node in _own(each))
    for function in _functions_that_ran(top, codes):
        body = function.body if isinstance(function.body, list) else [function.body]
        head = [*getattr(function, "decorator_list", []), *function.args.defaults]
        nodes += (inner for each in (*body, *head) for inner in _own(each))
        wanted |= {name for each in head for name in _loaded(each)}
    wanted &= {node.id for node in nodes if isinstance(node, ast.Name)}

    defined = set().union(*map(parsing.bound_names, top))
    if (wanted - defined) & module.keys():
        wanted.add("*")  # Such a global can have come only from `import *`.
    for statement in reversed(top):
        if parsing.bound_names(statement) & wanted and not parsing.is_main_guard(statement):
            own = list(_own(statement))
            nodes += own
            wanted |= {node.id for node in own if isinstance(node, ast.Name)}
    return nodes


def _functions_that_ran(top: list[ast.stmt], codes: list[CodeType]) -> Iterator[Any]:
    ran = {(code.co_name, code.co_firstlineno) for code in codes}
    for node in (node for each in top for node in ast.walk(each)):
        if isinstance(node, _FUNCTIONS):
            first_line = min(each.lineno for each in (node, *getattr(node, "decorator_list", [])))
            if (getattr(node, "name", "<lambda>"), first_line) in ran:
                yield node


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """Without the functions and classes that are defined in it."""
    if not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _own(child)


def _loaded(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
