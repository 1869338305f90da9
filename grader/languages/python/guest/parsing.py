"""Turns the student's files into top-level statements, and finds the file to start from."""

import __future__

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import CodeType
from typing import NamedTuple

from . import notebooks, sharing
from .syntax import FUNCTIONS, blocks, is_docstring

_NEVER_DEMOS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from|import) .*").findall
_MOST_COMMANDS = 100
_MOVES = re.compile(r"\b(push|pop|append|remove|yield)\b|:=").search
PRINT_FAILED = "__print_failed__"


class Statement(NamedTuple):
    node: ast.stmt
    code: CodeType


class Parsed(NamedTuple):
    text: str
    statements: list[Statement]
    broken_cells: list[SyntaxError]


class NoEntry(Exception):
    """No one file holds the function. The arguments are the files that do."""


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


def compile_each(path: str, nodes: list[ast.stmt], may_await: bool = False) -> list[Statement]:
    """Each statement by itself, so that one can fail or be left out and the rest still run."""
    statements: list[Statement] = []
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT * may_await
    for whole in nodes:
        for node in _one_import_each(whole):
            code = compile(ast.Module([node], []), path, "exec", flags, dont_inherit=True)
            flags |= code.co_flags & __future__.annotations.compiler_flag
            # Alone, a string anywhere in the file would pass for its docstring.
            if not (statements and is_docstring(node)):
                statements.append(Statement(node, code))
    return statements


def compile_text(path: str, text: str, guards_prints: bool) -> CodeType:
    """One edited statement. Its annotations are not evaluated."""
    flags = __future__.annotations.compiler_flag
    module = ast.parse(text, path) if guards_prints and "print" in text else None
    with guarded_prints(module.body if module else [], text):
        code: CodeType = compile(module or text, path, "exec", flags, dont_inherit=True)
    return code


@contextmanager
def guarded_prints(nodes: list[ast.stmt], text: str) -> Iterator[None]:
    """For the while, each `print` in a function is in a `try`, unless a move is written in it."""
    lines = text.split("\n")
    replaced: list[tuple[list[ast.stmt], int, ast.stmt]] = []
    pending = [(nodes, False)] * ("print" in text)
    for block, is_in_function in pending:
        for place, node in enumerate(block):
            pending += ((inner, is_in_function or isinstance(node, FUNCTIONS)) for inner in blocks(node))
            match node:
                case ast.Expr(ast.Call(ast.Name("print"))) if is_in_function:
                    if not _MOVES(" ".join(lines[node.lineno - 1 : node.end_lineno])) or not _MOVES(
                        _without_texts(node)
                    ):
                        replaced.append((block, place, node))
                        call = ast.Expr(ast.Call(ast.Name(PRINT_FAILED, ast.Load()), [], []))
                        handler = ast.fix_missing_locations(
                            ast.copy_location(ast.ExceptHandler(None, None, [call]), node)
                        )
                        block[place] = ast.copy_location(ast.Try([node], [handler], [], []), node)
    try:
        yield
    finally:
        for block, place, node in replaced:
            block[place] = node


def _without_texts(node: ast.AST) -> str:
    words = (getattr(each, "attr", getattr(each, "id", type(each).__name__.lower())) for each in ast.walk(node))
    return " ".join(words).replace("namedexpr", ":=")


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


def counters(statements: list[Statement]) -> dict[str, ast.expr]:
    """What is started from nothing under `if __name__`, such as a count or a list of moves."""
    blocks = (each.node.body for each in statements if isinstance(each.node, ast.If) and is_main_guard(each.node))
    found: dict[str, ast.expr] = {}
    for node in (node for block in blocks for node in block):
        match node:
            case ast.Assign([ast.Name(name)], ast.Constant(0 | 1 | "") | ast.List([]) | ast.Dict([])) if name != "n":
                found.setdefault(name, node.value)
    return found


def demos(statements: list[Statement], names: list[str]) -> set[int]:
    """The top-level statements that try these functions out, and are not the first to set what a function uses."""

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
    already_set: set[str] = set()
    for number, node in others.items():
        needed = bound_names(node) & used
        if (calls(node) & solving and needed <= already_set - solving) or (mentions(node) & unset and not needed):
            found.add(number)
            unset |= bound_names(node) - already_set
        else:
            already_set |= bound_names(node)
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
    defining = [path for path in defining if not notebooks.is_notebook(files[path])] or defining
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
        _, nodes, errors = parse(path, text)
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
