"""Turns the student's files into top-level statements."""

import __future__

import ast
from types import CodeType
from typing import NamedTuple

from . import notebooks
from .syntax import is_docstring

_MOST_COMMANDS = 100


class Compiled(NamedTuple):
    """One top-level statement."""

    node: ast.stmt
    code: CodeType


class Parsed(NamedTuple):
    text: str
    statements: list[Compiled]
    broken_cells: list[SyntaxError]


def parse(path: str, text: str) -> tuple[str, list[ast.stmt], list[SyntaxError]]:
    """The text as plain Python, and its statements. As in Jupyter, a cell that does not parse spoils no other."""
    if not notebooks.is_notebook(text):
        return *_parse_with_commands(path, text), []
    cells, nodes, errors = [], [], []
    lines_before = 0
    for cell in notebooks.CELL.split(text):
        try:
            padded, found = _parse_with_commands(path, "\n" * lines_before + cell)
            compile_each(path, found, may_await=True)
            cell = padded[lines_before:]
            nodes += found
        except SyntaxError as error:
            errors.append(error)
        cells.append(cell)
        lines_before += cell.count("\n")
    return "".join(cells), nodes, errors


def _parse_with_commands(path: str, text: str) -> tuple[str, list[ast.stmt]]:
    for _ in range(_MOST_COMMANDS):
        try:
            return text, _parse(path, text)
        except SyntaxError as error:
            if not (notebooks.was_notebook(text) and (plain := notebooks.without_command(text, error.lineno or 0))):
                raise
            text = plain
    return text, _parse(path, text)


def _parse(path: str, text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text, path).body
    except (MemoryError, RecursionError):
        raise SyntaxError("the code is nested too deeply", (path, 1, 1, "")) from None


def compile_each(path: str, nodes: list[ast.stmt], may_await: bool = False) -> list[Compiled]:
    """Each statement by itself, so that one can fail or be left out and the rest still run."""
    statements: list[Compiled] = []
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if may_await else 0
    for whole in nodes:
        for node in _one_import_each(whole):
            code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            # Alone, a string anywhere in the file would pass for its docstring.
            if not (statements and is_docstring(node)):
                statements.append(Compiled(node, code))
    return statements


def _one_import_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    if isinstance(node, ast.ImportFrom) and node.module != "__future__":
        return [ast.copy_location(ast.ImportFrom(node.module, [alias], node.level), node) for alias in node.names]
    return [node]


def bound_names(node: ast.AST) -> set[str]:
    """The globals that a top-level statement would define; "*" where it could be any."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, ast.alias):
        return {(node.asname or node.name).partition(".")[0]}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id}
    return set().union(*map(bound_names, ast.iter_child_nodes(node)))


def is_main_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If) and "__main__" in ast.dump(node.test)
