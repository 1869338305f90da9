"""Whole-number arithmetic in n. A formula is walked, never executed. A mistake is a ValueError."""

import ast
import operator
from collections.abc import Callable

_LARGEST_VALUE = 10**30
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}


def evaluate(formula: str, n: int) -> int:
    advice = "use n, whole numbers, brackets and + - * // % **, like 2**n - 1"

    def value(node: ast.expr) -> int:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            return node.value
        if isinstance(node, ast.Name) and node.id == "n":
            return n
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            return -value(node.operand)
        if not (isinstance(node, ast.BinOp) and type(node.op) in _OPERATORS):
            raise ValueError(f"{ast.unparse(node)!r} cannot be part of a formula; {advice}")
        left, right = value(node.left), value(node.right)
        if abs(left) > _LARGEST_VALUE or (isinstance(node.op, ast.Pow) and not 0 <= right <= 1000):
            raise ValueError(f"{ast.unparse(node)!r} is out of range for n = {n}; use smaller sizes or another formula")
        return _OPERATORS[type(node.op)](left, right)

    try:
        return value(ast.parse(formula.strip(), mode="eval").body)
    except SyntaxError:
        raise ValueError(f"{formula!r} is not a formula; {advice}") from None
    except ZeroDivisionError:
        raise ValueError(f"the formula divides by zero for n = {n}; use another") from None
