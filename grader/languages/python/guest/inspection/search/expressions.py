"""Edits within one statement: another name, number, sign, comparison or order."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations

from grader.core.words import Cause

from ...stack import Stack
from ...syntax import name_of
from .scope import Candidate, Scope, own_nodes

_COMPARISONS: dict[type, str] = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_SIGNS: dict[type, tuple[str, ...]] = {
    ast.Add: ("-", "*"),
    ast.Sub: ("+",),
    ast.Mult: ("**", "+"),
    ast.Pow: ("*",),
    ast.Div: ("//",),
    ast.FloorDiv: ("%", "*"),
    ast.Mod: ("//",),
    ast.BitXor: ("**",),
    ast.BitAnd: ("|",),
    ast.BitOr: ("&",),
    ast.LShift: (">>",),
    ast.RShift: ("<<",),
}
_READERS = ("pop", "peek", "top", "is_empty", "isEmpty", "empty", "size")
_OTHER_METHODS = {"peek": ["pop"], "top": ["pop"], "pop": ["peek"], "append": ["extend"], "extend": ["append"]}


def edits(scope: Scope, statement: ast.stmt, callees: dict[str, Scope]) -> Iterator[Candidate]:
    nodes = list(own_nodes(statement))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    handed_on = [node for node in nodes if isinstance(node, ast.Call) and callee_name(node) in callees]
    yield from _names(scope, nodes, [each for call in handed_on for each in _given(call)], called)
    test = getattr(statement, "test", None)
    if isinstance(test, ast.Compare) and scope.is_recursive and getattr(test.left, "id", None) == scope.size:
        bound = test.comparators[0]
        if isinstance(bound, ast.Constant) and type(bound.value) is int and bound.value in (1, 2):
            yield Candidate(
                0, Cause.BASE_CASE_SKIPS_DISK, test.lineno, [scope.text.replacing(bound, str(bound.value - 1))]
            )
    for node in nodes:
        if isinstance(node, ast.Call | ast.Tuple | ast.List):
            yield from _orders(scope, node, node in handed_on)
        if isinstance(node, ast.expr | ast.AugAssign):
            yield from _numbers(scope, node, handed_on)
            yield from _conditions(scope, node, statement)
            yield from _methods(scope, node, called)


def of_another_kind(scope: Scope, statement: ast.stmt) -> Iterator[Candidate]:
    """Where an error passed, a count and a stack may have been confused."""
    text, nodes = scope.text, list(own_nodes(statement))
    for node in nodes:
        if isinstance(node, ast.Name) and node.id in scope.names and isinstance(node.ctx, ast.Load):
            for other in scope.names:
                if other != node.id and other not in scope.alike(node.id):
                    yield Candidate(3, Cause.WRONG_VARIABLE, node.lineno, [text.replacing(node, other)])
        if isinstance(node, ast.Call | ast.Tuple | ast.List):
            for one, another in combinations(_given(node)[:5], 2):
                patches = [text.replacing(one, text.of(another)), text.replacing(another, text.of(one))]
                yield Candidate(3, Cause.WRONG_VARIABLE, node.lineno, patches)


def callee_name(call: ast.Call) -> str:
    return name_of(call.func)


def _given(node: ast.Call | ast.Tuple | ast.List) -> list[ast.expr]:
    return [*node.args, *(each.value for each in node.keywords)] if isinstance(node, ast.Call) else node.elts


def _names(
    scope: Scope, nodes: list[ast.AST], arguments: list[ast.expr], called: list[ast.expr]
) -> Iterator[Candidate]:
    text = scope.text
    names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
    # Pushing onto `source` or popping from `target` may repair the code, but is seldom what was meant.
    wanted = {
        node.value: 1 if node.attr in ("push", "append") else -1
        for node in nodes
        if isinstance(node, ast.Attribute) and node.attr in ("push", "append", "pop", "peek", "top")
    }

    def edit(rank: int, changes: list[tuple[ast.Name, str]]) -> Candidate:
        node, new = changes[0]
        cause = Cause.WRONG_STACK if new in scope.places or scope.kinds.get(new) is Stack else Cause.WRONG_VARIABLE
        cause = Cause.WRONG_STACKS_IN_CALL if cause is Cause.WRONG_STACK and node in arguments else cause
        gain = sum(wanted.get(each, 0) * (scope.role(name) - scope.role(each.id)) for each, name in changes)
        patches = [text.replacing(each, name) for each, name in changes]
        return Candidate(rank - (gain > 0) + 2 * (gain < 0), cause, node.lineno, patches)

    for node in names:
        if node.id in scope.names or scope.is_unset(node.id):
            yield from (
                edit(4 if isinstance(node.ctx, ast.Store) else 2, [(node, other)]) for other in scope.alike(node.id)
            )
    for first, second in combinations(dict.fromkeys(node.id for node in names if node.id in scope.names), 2):
        changes = [(node, second if node.id == first else first) for node in names if node.id in (first, second)]
        if second in scope.alike(first) and not all(node in arguments for node, _ in changes):
            yield edit(2, changes)


def _orders(scope: Scope, node: ast.Call | ast.Tuple | ast.List, is_handed_on: bool) -> Iterator[Candidate]:
    text, given = scope.text, _given(node)
    places = [each for each in given if isinstance(each, ast.Name) and each.id in scope.places]
    movable = places if len(places) > 1 else given
    is_data = (not isinstance(node, ast.Call) or callee_name(node) in ("range", "print", "format")) and len(
        movable
    ) <= 4
    if not (len(movable) > 1 and ((is_handed_on and len(movable) <= 4) or is_data)):
        return
    cause = Cause.WRONG_STACKS_IN_CALL if is_handed_on else Cause.WRONG_STACK
    written = [text.of(each) for each in movable]
    orders = dict.fromkeys(permutations(written), 1 if is_handed_on else 2)
    if is_handed_on and len(places) == 2:
        orders = dict.fromkeys(permutations(scope.places, 2), 3) | orders
    for order, rank in orders.items():
        patches = [
            text.replacing(each, new) for each, old, new in zip(movable, written, order, strict=True) if old != new
        ]
        if len(patches) > 1:
            yield Candidate(rank, cause, node.lineno, patches)


def _numbers(scope: Scope, node: ast.expr | ast.AugAssign, handed_on: list[ast.Call]) -> Iterator[Candidate]:
    text = scope.text

    def edit(rank: int, new: object, cause: Cause = Cause.WRONG_NUMBER) -> Candidate:
        return Candidate(rank, cause, node.lineno, [text.replacing(node, str(new))])

    match node:
        case ast.Constant(value=bool(value)):
            yield edit(2, not value, Cause.WRONG_CONDITION)
        case ast.Constant(value=int(value)):
            yield from (edit(1 + (abs(new - value) > 1), f"({new})") for new in {value - 1, value + 1, 0, 1} - {value})
        case ast.Constant(value=str(value)) if len(value) == 1 and value in "ABCD" and text.of(node) != value:
            yield from (edit(2, repr(new), Cause.WRONG_STACK) for new in "ABC" if new != value)
        case ast.Constant(value=str(value)) if "{" in value and text.of(node)[0] in "'\"":
            yield edit(1, f"f{text.of(node)}", Cause.WRONG_VARIABLE)
        case ast.BinOp(op=ast.Add()) if any(type(getattr(part, "value", 0)) is str for part in ast.walk(node)):
            names = [part for part in ast.walk(node) if isinstance(part, ast.Name) and part.id in scope.names]
            yield Candidate(
                2, Cause.WRONG_VARIABLE, node.lineno, [text.replacing(each, f"str({each.id})") for each in names]
            )
            yield edit(4, f"({text.of(node.right)}) + ({text.of(node.left)})", Cause.STEP_ORDER)
        case ast.BinOp():
            if isinstance(node.op, ast.BitXor):
                yield edit(1, text.of(node).replace("^", "**"))
            left, right = f"({text.of(node.left)})", f"({text.of(node.right)})"
            yield from (edit(2, f"({left} {sign} {right})") for sign in _SIGNS.get(type(node.op), ()))
            if isinstance(node.op, ast.Add | ast.Sub):
                # Only a recursive call needs a smaller problem, though an odd base case could make up for it.
                is_first_call = not scope.is_recursive and any(node in _given(call) for call in handed_on)
                yield edit(-1 if is_first_call else 3, left)
            else:
                yield from (edit(4, f"({left} {sign} {right})") for sign in "+-")
            if not isinstance(node.right, ast.Constant) or isinstance(node.op, ast.Pow):
                yield edit(3, f"({right} {ast.unparse(ast.BinOp(ast.Name('a'), node.op, ast.Name('a')))[2:-2]} {left})")
            if isinstance(node.op, ast.Pow | ast.LShift):
                yield from (edit(3, f"({text.of(node)} {sign} 1)") for sign in "-+")
        case ast.Call(ast.Name("range"), [ast.Constant(1), ast.Name() as end]):
            yield Candidate(0, Cause.WRONG_NUMBER, node.lineno, [text.replacing(end, f"{end.id} + 1")])
        case ast.AugAssign():
            for sign in (*_SIGNS.get(type(node.op), ()), ""):
                yield edit(2, f"{text.of(node.target)} {sign}= {text.of(node.value)}")
        case ast.UnaryOp(op=ast.USub()):
            yield edit(3, text.of(node.operand))
        case ast.Name(ctx=ast.Load()) if scope.kinds.get(node.id) is int and node.id not in scope.places:
            is_given = any(node in _given(call) for call in handed_on)
            yield from (edit(2 if is_given else 4, f"({node.id} {sign} 1)") for sign in "-+")
            yield from [edit(4, 1)] * is_given


def _conditions(scope: Scope, node: ast.expr | ast.AugAssign, statement: ast.stmt) -> Iterator[Candidate]:
    text = scope.text
    options = []
    match node:
        case ast.Compare(ops=[operator], comparators=[right]) if type(operator) in _COMPARISONS:
            others = (sign for sign in _COMPARISONS.values() if sign != _COMPARISONS[type(operator)])
            options = [f"({text.of(node.left)}) {sign} ({text.of(right)})" for sign in others]
        case ast.BoolOp():
            options = [
                (" or " if isinstance(node.op, ast.And) else " and ").join(f"({text.of(v)})" for v in node.values)
            ]
        case ast.UnaryOp(op=ast.Not()):
            options = [text.of(node.operand)]
        case ast.IfExp():
            options = [f"({text.of(node.orelse)}) if ({text.of(node.test)}) else ({text.of(node.body)})"]
    yield from (Candidate(1, Cause.WRONG_CONDITION, node.lineno, [text.replacing(node, f"({new})")]) for new in options)
    tested = [node] * (not options and node is getattr(statement, "test", None))
    for part in (*tested, *(node.values if isinstance(node, ast.BoolOp) else ())):
        if not isinstance(part, ast.UnaryOp):
            yield Candidate(2, Cause.WRONG_CONDITION, part.lineno, [text.replacing(part, f"(not ({text.of(part)}))")])


def _methods(scope: Scope, node: ast.expr | ast.AugAssign, called: list[ast.expr]) -> Iterator[Candidate]:
    text = scope.text
    match node:
        case ast.Attribute(ctx=ast.Load()) if node in called:
            is_stack = isinstance(node.value, ast.Name) and scope.kinds.get(node.value.id) is Stack
            others = _OTHER_METHODS.get(node.attr, [])
            if is_stack and not hasattr(Stack, node.attr):
                others = ["pop", "push", "peek", "is_empty", "size"]
            for other in others:
                yield Candidate(
                    2, Cause.WRONG_OPERATION, node.lineno, [text.replacing(node, f"{text.of(node.value)}.{other}")]
                )
        case ast.Subscript(slice=ast.UnaryOp(), ctx=ast.Load()):
            yield Candidate(
                3, Cause.WRONG_OPERATION, node.lineno, [text.replacing(node, f"{text.of(node.value)}.pop()")]
            )


def habits(scopes: list[Scope]) -> Iterator[Candidate]:
    """A misunderstanding is made everywhere at once, so each of these edits mends all of its places."""
    found: dict[Cause, list[tuple[ast.expr, str]]] = {}
    generators = {
        scope.function.name
        for scope in scopes
        if any(isinstance(node, ast.Yield | ast.YieldFrom) for each in scope.statements for node in own_nodes(each))
    }
    for scope in scopes:
        text = scope.text
        nodes = [node for statement in scope.statements for node in own_nodes(statement)]
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            match node:
                case ast.Attribute(ctx=ast.Load()) if node.attr in _READERS and node not in called:
                    found.setdefault(Cause.METHOD_NOT_CALLED, []).append((node, f"{text.of(node)}()"))
                case ast.Subscript(slice=ast.Constant(value=0)) if "[" not in text.of(node.value):
                    found.setdefault(Cause.TOP_AT_INDEX_ZERO, []).append((node.slice, "-1"))
                case ast.Expr(value=ast.Call() as call) if callee_name(call) in generators:
                    new = "yield from {}" if scope.function.name in generators else "[*{}]"
                    found.setdefault(Cause.GENERATOR_NOT_RUN, []).append((call, new.format(text.of(call))))
    for cause, places in found.items():
        yield Candidate(
            0, cause, min(node.lineno for node, _ in places), [scopes[0].text.replacing(*each) for each in places]
        )
