"""The call that an exercise makes. It is parsed here, and run only in the sandbox. A mistake is a ValueError."""

import ast
import builtins
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from grader.exercise.formulas import evaluate
from grader.exercise.terms import Expression, Term

_SEQUENCES = {ast.List: Term.LIST, ast.Tuple: Term.TUPLE}


class Call(NamedTuple):
    callee: str
    arguments: tuple[str, ...]
    keywords: tuple[str, ...]
    """Each as it is written, and so are the two before."""
    tree: Expression
    names: tuple[str, ...]
    """What the student must define at the top level."""
    function: str
    """The function or method that does the work."""

    def __str__(self) -> str:
        return f"{self.callee}({', '.join((*self.arguments, *self.keywords))})"

    def reordered(self, order: tuple[int, ...]) -> "Call":
        _, callee, arguments, keywords = self.tree
        tree = Term.CALL, callee, tuple(arguments[place] for place in order), keywords
        return self._replace(arguments=tuple(self.arguments[place] for place in order), tree=tree)

    def for_size(self, n: int) -> Expression:
        return _for_size(self, n)

    @property
    def calls(self) -> list[Expression]:
        return [term for term in _terms(self.tree) if term[0] is Term.CALL]

    @property
    def stacks(self) -> list[int]:
        return [term[1] for term in _terms(self.tree) if term[0] is Term.STACK]


def parse_call(written: str, stacks: tuple[str, ...]) -> Call:
    example = f"write it like solve(n, {', '.join(stacks)})"
    try:
        root = ast.parse(written.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        root = None
    if not isinstance(root, ast.Call):
        raise ValueError(f"{written!r} is not a call; {example}")
    tree = _tree(root, stacks)
    names = list(dict.fromkeys(term[1] for term in _terms(tree) if term[0] is Term.NAME))
    # In list(moves(n)), only moves is the student's.
    own = [name for name in names if not hasattr(builtins, name)] or names[:1]
    callees = [term[1] for term in _terms(tree) if term[0] is Term.CALL]
    called = [each[-1] for each in callees if any(term[0] is Term.NAME and term[1] in own for term in _terms(each))]
    if not called or not isinstance(called[0], str):
        raise ValueError(f"{written!r} calls nothing of the student's; {example}")
    arguments, keywords = tuple(map(ast.unparse, root.args)), tuple(map(ast.unparse, root.keywords))
    return Call(ast.unparse(root.func), arguments, keywords, tree, tuple(own), called[0])


def _tree(node: ast.expr, stacks: tuple[str, ...]) -> Expression:
    def each(nodes: Any) -> tuple[Expression, ...]:
        return tuple(_tree(inner, stacks) for inner in nodes)

    match node:
        case ast.Call(func=ast.Name() | ast.Attribute() | ast.Call()) if all(word.arg for word in node.keywords):
            names = [word.arg for word in node.keywords]
            if len(set(names)) < len(names):
                raise ValueError("a keyword is given twice; keep one")
            keywords = tuple(zip(names, each(word.value for word in node.keywords), strict=True))
            return Term.CALL, _tree(node.func, stacks), each(node.args), keywords
        case ast.Attribute():
            return Term.ATTRIBUTE, _tree(node.value, stacks), node.attr
        case ast.Name(id=name) if name != "n":
            return (Term.STACK, stacks.index(name)) if name in stacks else (Term.NAME, name)
        case ast.Constant(value=None | str() | int() | float() as value) if value != float("inf"):
            return Term.VALUE, value
        case ast.Name() | ast.BinOp() | ast.UnaryOp():
            evaluate(ast.unparse(node), 3)
            return Term.FORMULA, ast.unparse(node)
        case ast.List() | ast.Tuple():
            return _SEQUENCES[type(node)], each(node.elts)
        case ast.Dict() if all(node.keys):
            return Term.DICT, each(node.keys), each(node.values)
    raise ValueError(f"{ast.unparse(node)!r} cannot be part of a call; use the student's names, n, stacks and literals")


def _terms(tree: Any) -> Iterator[Expression]:
    """Outermost first."""
    if tree and isinstance(tree[0], Term):
        yield tree
    for part in tree:
        if isinstance(part, tuple):
            yield from _terms(part)


@lru_cache(maxsize=256)
def _for_size(call: Call, n: int) -> Expression:
    return tuple(_with_numbers(call.tree, n))


def _with_numbers(tree: Any, n: int) -> Any:
    if tree and tree[0] is Term.FORMULA:
        return Term.VALUE, n if tree[1] == "n" else evaluate(tree[1], n)
    return tuple(_with_numbers(part, n) if type(part) is tuple else part for part in tree)
