"""The notations that exercise files and the command line share. A mistake is a ValueError that says what to do."""

import ast
import keyword
import operator
import re
from collections.abc import Callable

from grader.exercise.model import Call

_LARGEST_VALUE = 10**30
_OPERATORS: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}


def parse_sizes(written: str | int | list[int], largest: int) -> list[int]:
    sizes: set[int] = set()
    text = ",".join(map(str, written)) if isinstance(written, list) else str(written)
    for part in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,20})\s*(?:-\s*([0-9]{1,20})\s*)?", part)
        if not match:
            raise ValueError(f"{part.strip()!r} is not a size or a range of sizes; write them like 1-6,20")
        first, last = int(match[1]), int(match[2] or match[1])
        if first > last:
            raise ValueError(f"the range {first}-{last} runs backwards; write {last}-{first}")
        if first < 1 or last > largest:
            raise ValueError(
                f"sizes go from 1 to {largest} (the exercise's limits.size), so {part.strip()} is out of range"
            )
        sizes.update(range(first, last + 1))
    return sorted(sizes)


def is_name(text: str) -> bool:
    return text.isidentifier() and not keyword.iskeyword(text)


def parse_call(written: str, stacks: tuple[str, ...]) -> Call:
    example = f"solve(n, {', '.join(stacks)})"
    match = re.fullmatch(r"\s*(\w+)\s*\(([^()]*)\)\s*", written)
    if not match or not is_name(match[1]):
        raise ValueError(f"{written!r} is not a call; write it like {example}")
    names = [name.strip() for name in match[2].split(",")]
    if sorted(names) not in (sorted(stacks), sorted(("n", *stacks))):
        raise ValueError(
            f"the call must pass each of {', '.join(stacks)} once, and may pass n; write it like {example}"
        )
    return Call(match[1], tuple(None if name == "n" else stacks.index(name) for name in names))


def parse_route(written: str, stacks: tuple[str, ...]) -> set[tuple[int, int]]:
    match = re.fullmatch(r"\s*(\w+)\s*(<?->)\s*(\w+)\s*", written)
    if not match or match[1] == match[3]:
        raise ValueError(f"{written!r} is not a move between two stacks; write it like 'a -> b' or 'a <-> b'")
    source, target = stack_number(match[1], stacks), stack_number(match[3], stacks)
    return {(source, target), (target, source)} if match[2] == "<->" else {(source, target)}


def stack_number(name: str, stacks: tuple[str, ...]) -> int:
    if name not in stacks:
        raise ValueError(f"there is no stack {name!r}; use one of {', '.join(stacks)}")
    return stacks.index(name)


def evaluate(formula: str, n: int) -> int:
    """Whole-number arithmetic in n. The formula is walked, never executed."""
    advice = "use n, whole numbers, brackets and + - * // % **, like 2**n - 1"

    def value(node: ast.expr) -> int:
        if isinstance(node, ast.Constant) and type(node.value) is int:
            return node.value
        if isinstance(node, ast.Name) and node.id == "n":
            return n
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
