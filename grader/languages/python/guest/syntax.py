"""Small questions about a syntax tree that both loading and inspection ask."""

import ast
from collections.abc import Iterator
from types import CodeType

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def name_of(node: ast.AST) -> str:
    """Of a variable or an attribute. Any other node has none."""
    return getattr(node, "id", getattr(node, "attr", ""))


def blocks(node: ast.AST) -> Iterator[list[ast.stmt]]:
    """The lists of statements directly under this one."""
    for field in ("body", "orelse", "finalbody"):
        if isinstance(block := getattr(node, field, None), list) and block:
            yield block
    for part in (*getattr(node, "handlers", ()), *getattr(node, "cases", ())):
        yield part.body


def with_inner_statements(statements: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Many times quicker than `ast.walk`, which visits every expression too."""
    for statement in statements:
        yield statement
        for block in blocks(statement):
            yield from with_inner_statements(block)


def nested(codes: list[CodeType]) -> Iterator[CodeType]:
    """These, and the code of every function and class inside them."""
    for code in codes:
        yield code
        yield from nested([constant for constant in code.co_consts if type(constant) is CodeType])
