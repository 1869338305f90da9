"""Turns the student's files into top-level statements, and finds the file to start from."""

import __future__

import ast
import re
from collections.abc import Iterable
from types import CodeType
from typing import NamedTuple

from . import sharing

_NEVER_DEMOS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) .*").findall
_CELL = re.compile(r"^(?=# %% cell \d+$)", re.MULTILINE)


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType


class Parsed(NamedTuple):
    statements: list[Statement]
    broken_cells: list[SyntaxError]


class NoEntry(Exception):
    """No one file holds the function. The arguments are the files that do."""


def parse(path: str, text: str) -> tuple[list[ast.stmt], list[SyntaxError]]:
    """A file's statements. In a notebook, as in Jupyter, a cell that does not parse spoils no other."""
    if not path.lower().endswith(".ipynb"):
        return _parse(path, text), []
    nodes, errors = [], []
    lines_before = 0
    for cell in _CELL.split(text):
        try:
            found = _parse(path, "\n" * lines_before + cell)
            compile_each(path, found)
            nodes += found
        except SyntaxError as error:
            errors.append(error)
        lines_before += cell.count("\n")
    return nodes, errors


def _parse(path: str, text: str) -> list[ast.stmt]:
    try:
        return ast.parse(text, path).body
    except (MemoryError, RecursionError):
        raise SyntaxError("the code is nested too deeply", (path, 1, 1, "")) from None


def compile_each(path: str, nodes: list[ast.stmt]) -> list[Statement]:
    """Each statement by itself, so that one can fail or be left out and the rest still run."""
    statements: list[Statement] = []
    flags = 0
    for whole in nodes:
        for node in _one_import_each(whole):
            code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            # Alone, a string anywhere in the file would pass for its docstring.
            if not (statements and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
                statements.append(Statement(node, code))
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


def demos(statements: list[Statement], names: list[str]) -> set[int]:
    """The top-level statements that try these functions out, and set nothing that any function uses."""

    def mentions(node: ast.AST) -> set[str]:
        return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

    def calls(node: ast.AST) -> set[str]:
        return {
            each.func.id for each in ast.walk(node) if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        }

    nodes = dict(enumerate(statement.node for statement in statements))
    others = {
        number: node for number, node in nodes.items() if not isinstance(node, _NEVER_DEMOS) and not is_main_guard(node)
    }
    if not others:
        return set()
    defined = [node for node in nodes.values() if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    codes = sharing.nested([statements[number].code for number, node in nodes.items() if node in defined])
    used = {*names, *(name for code in codes for name in code.co_names)}
    solving = set(names)
    for _ in range(3):  # As main calls run, which calls the function.
        solving |= {node.name for node in defined if calls(node) & solving}
    found: set[int] = set()
    unset: set[str] = set()
    for number, node in others.items():
        if (calls(node) & solving or mentions(node) & unset) and not bound_names(node) & used:
            found.add(number)
            unset |= bound_names(node)
    return found


def choose_entry(files: dict[str, str], main: str, function: str | None) -> str:
    """The file with the right name wins, and else the one that defines the function. Identical copies count as one."""
    if len(files) == 1:
        return next(iter(files))
    named = [path for path in files if path.lower().rpartition("/")[2] == main.lower()]
    named = [path for path in named if "/" not in path] or named
    if len(named) == 1:
        return named[0]
    defining = [path for path in named or files if function and _defines(path, files[path], function)]
    if not function:
        # A script is what nothing else imports, and that reads its input if any does.
        imports = import_lines(files.values())
        tops = [path for path in named or files if _stem(path) not in imports]
        defining = [path for path in tops if re.search(r"\b(input|stdin)\b", files[path])] or tops
    # A notebook beside a script is most often the draft that the script was exported from.
    defining = [path for path in defining if path.lower().endswith(".py")] or defining
    if len({files[path] for path in defining}) != 1:
        raise NoEntry(*defining)
    return min(defining, key=lambda path: (path.count("/"), path))


def import_lines(texts: Iterable[str]) -> set[str]:
    """The words in them."""
    return {
        word for text in texts for line in _IMPORT(text) for word in line.replace(".", " ").replace(",", " ").split()
    }


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def _defines(path: str, text: str, function: str) -> bool:
    if function not in text:
        return False
    try:
        nodes, errors = parse(path, text)
    except SyntaxError as error:
        nodes, errors = [], [error]
    # A test or a demo that imports the function does not define it.
    own = [
        node
        for node in nodes
        if not any(isinstance(part, ast.alias) and function in bound_names(part) for part in ast.walk(node))
    ]
    if any(function in bound_names(node) for node in own):
        return True
    return bool(errors) and re.search(rf"^def\s+{function}\b", text, re.MULTILINE) is not None
