"""Edits of whole statements: a step removed, moved or added."""

import ast
from collections.abc import Iterator
from itertools import combinations, permutations

from grader.core.words import Cause, Way
from grader.exercise.answers import Reading

from ...syntax import FUNCTIONS, blocks, is_docstring
from ..outline import makes_a_move
from .expressions import callee_name
from .scope import Candidate, Scope, own_nodes

_LEAVING = (ast.Return, ast.Break, ast.Continue, ast.Raise)


def edits(scope: Scope, callees: dict[str, Scope], reading: Reading) -> Iterator[tuple[ast.stmt, Candidate]]:
    """Each with a statement that must run for the edit to matter."""
    yield from _own_stacks(scope) if reading["by"] == Way.STACKS else ()
    additions = list(dict.fromkeys(_additions(scope, callees, reading)))
    for owner in (scope.function, *scope.statements):
        if owner is scope.function or not isinstance(owner, (*FUNCTIONS, ast.ClassDef)):
            for whole in blocks(owner):
                block = [
                    node for node in whole if not (is_docstring(node) or isinstance(node, ast.Global | ast.Nonlocal))
                ]
                is_elif = len(whole) == 1 and scope.text.of(whole[0]).startswith("elif")
                if not is_elif and all(scope.text.margin(node) is not None for node in whole):
                    yield from _rearranged(scope, block)
                    yield from _added(scope, block or whole[-1:], additions, owner is scope.function)


def _rearranged(scope: Scope, block: list[ast.stmt]) -> Iterator[tuple[ast.stmt, Candidate]]:
    text = scope.text
    for place, node in enumerate(block):
        gone, margin = text.replacing(node, "pass"), text.margin(node)
        if not isinstance(node, FUNCTIONS):
            yield node, Candidate(4, Cause.EXTRA_STEP, node.lineno, [gone])
        yield from ((node, edit) for edit in _other_keywords(scope, node, block[place + 1 :]))
        for distance, later in enumerate(block[place + 1 : place + 4]):
            after = text.replacing(later, f"{text.of(later)}\n{margin}{text.of(node)}")
            yield node, Candidate(3 + distance, Cause.STEP_ORDER, node.lineno, [gone, after])
            if distance:
                before = text.replacing(node, f"{text.of(later)}\n{margin}{text.of(node)}")
                yield node, Candidate(4, Cause.STEP_ORDER, later.lineno, [before, text.replacing(later, "pass")])
        *_, inner = [[], *blocks(node)]
        if inner and (deeper := text.margin(inner[-1])) is not None:
            end = text.span(node)[1]
            for later in block[place + 1 : place + 2]:
                patches = [text.replacing(inner[-1], text.of(later)), text.replacing(later, text.of(inner[-1]))]
                yield node, Candidate(5, Cause.STEP_ORDER, inner[-1].lineno, patches)
            for count in range(1, min(len(inner), 4)):
                moved = inner[-count:]
                if all(each.lineno == each.end_lineno for each in moved):
                    out = "".join(f"\n{margin}{text.of(each)}" for each in moved)
                    patches = [*(text.replacing(each, "pass") for each in moved), (end, end, out)]
                    yield node, Candidate(4, Cause.INDENTATION, moved[0].lineno, patches)
            for count in range(1, min(len(block) - place, 4)):
                moved = block[place + 1 : place + 1 + count]
                if all(each.lineno == each.end_lineno for each in moved):
                    within = "".join(f"\n{deeper}{text.of(each)}" for each in moved)
                    patches = [(end, end, within), *(text.replacing(each, "pass") for each in moved)]
                    yield node, Candidate(4, Cause.INDENTATION, moved[0].lineno, patches)
        if (
            isinstance(node, ast.Expr)
            and isinstance(node.value, ast.Call)
            and callee_name(node.value) == scope.function.name
        ):
            for name in (name for name in scope.names if scope.kinds.get(name) in (list, str, int)):
                yield (
                    node,
                    Candidate(
                        5, Cause.RESULT_UNUSED, node.lineno, [text.replacing(node, f"{name} += {text.of(node)}")]
                    ),
                )


def _other_keywords(scope: Scope, node: ast.stmt, later: list[ast.stmt]) -> Iterator[Candidate]:
    start = scope.text.span(node)[0]
    match node:
        case ast.While():
            yield Candidate(3, Cause.WRONG_CONDITION, node.lineno, [(start, start + len("while"), "if")])
        case ast.If(orelse=[]):
            yield Candidate(4, Cause.WRONG_CONDITION, node.lineno, [(start, start + len("if"), "while")])
        case ast.Return(value=ast.Call() as call) if later:
            yield Candidate(2, Cause.STEP_ORDER, node.lineno, [scope.text.replacing(node, scope.text.of(call))])
        case ast.Assign(targets=[ast.Name(name)]) if scope.kinds.get(name) in (list, str, int):
            added = scope.text.replacing(node, f"{name} += {scope.text.of(node.value)}")
            yield Candidate(3, Cause.WRONG_OPERATION, node.lineno, [added])
        case ast.AugAssign(target=ast.Name(name)) if scope.is_unset(name):
            yield Candidate(1, Cause.WRONG_VARIABLE, node.lineno, [scope.text.replacing(node, "pass")])


def taken_in(scope: Scope, after: ast.stmt) -> Iterator[Candidate]:
    """The statement after a function has slipped out of it, if it uses the function's variables."""
    text = scope.text
    if any(getattr(node, "id", "") in scope.names for node in ast.walk(after)):
        end = text.span(scope.function)[1]
        for margin in dict.fromkeys(map(text.margin, (scope.function.body[0], scope.statements[-1]))):
            yield Candidate(1, Cause.INDENTATION, after.lineno, [(end, end, f"\n{margin}{text.of(after)}")])


def _own_stacks(scope: Scope) -> Iterator[tuple[ast.stmt, Candidate]]:
    """Code that makes new stacks in place of those that it is given, and often fills one."""
    replacing = [
        node
        for node in scope.function.body
        if isinstance(node, ast.Assign)
        and any(isinstance(part, ast.Call | ast.List | ast.Slice) for part in ast.walk(node.value))
        and any(getattr(part, "id", "") in scope.parameters for part in ast.walk(node.targets[0]))
    ]
    loops = [node for node in scope.function.body if isinstance(node, ast.For)]
    for removed in (replacing, replacing + loops[:1]) if replacing else ():
        patches = [scope.text.replacing(node, "pass") for node in removed]
        yield replacing[0], Candidate(1, Cause.OWN_STACKS, replacing[0].lineno, patches)


def _added(
    scope: Scope, block: list[ast.stmt], additions: list[tuple[int, str]], is_body: bool
) -> Iterator[tuple[ast.stmt, Candidate]]:
    text = scope.text
    margin, first = text.margin(block[0]), block[0]
    if is_body and scope.size:
        leaving = (
            "return []" if any(isinstance(each, ast.Return) and each.value for each in scope.statements) else "return"
        )
        cause = Cause.WRONG_CONDITION if isinstance(first, ast.If) and scope.is_recursive else Cause.MISSING_BASE_CASE
        for stop in dict.fromkeys((leaving, "return 0", "return ''")):
            guard = text.replacing(first, f"if {scope.size} <= 0: {stop}\n{margin}{text.of(first)}")
            yield first, Candidate(5, cause, first.lineno, [guard])
        for one, other in combinations(scope.places, 2):
            for remainder in (0, 1):
                swap = f"if {scope.size} % 2 == {remainder}: {one}, {other} = {other}, {one}\n{margin}{text.of(first)}"
                yield first, Candidate(8, Cause.PARITY, first.lineno, [text.replacing(first, swap)])
    # Later gaps come first: a step that may go in several most often belongs just before what needs it.
    for place, node in reversed(list(enumerate(block))):
        start, end = text.whole_span(node)
        for rank, step in additions:
            if not isinstance(node, _LEAVING):
                yield (
                    node,
                    Candidate(
                        rank, Cause.MISSING_STEP, node.end_lineno or node.lineno, [(end, end, f"\n{margin}{step}")]
                    ),
                )
            if not place and step != "return":
                yield node, Candidate(rank, Cause.MISSING_STEP, node.lineno, [(start, start, f"{step}\n{margin}")])


def _additions(scope: Scope, callees: dict[str, Scope], reading: Reading) -> Iterator[tuple[int, str]]:
    """Steps that the function might lack, each with its rank."""
    text, places, size = scope.text, scope.places, scope.size
    pairs = sorted(permutations(places, 2), key=lambda pair: scope.role(pair[0]) - scope.role(pair[1]))
    counters = [name for name in scope.names if scope.kinds.get(name, int) is int and name not in places]
    yield 5, "return"
    if reading["by"] == Way.STACKS:
        for place, (source, target) in enumerate(pairs):
            yield 5 + bool(place), f"{target}.push({source}.pop())"
            yield 7, f"{target}.push({source}.peek())"
        yield from ((6, f"{stack}.pop()") for stack in places)
        yield from (
            (6, f"{stack}.push({name})") for stack in places for name in counters if name not in scope.parameters
        )
        yield from ((6, f"{name} = {stack}.pop()") for stack in places for name in _undefined(scope, callees))
    for source, target in pairs if reading["by"] != Way.STACKS else ():
        if reading["pattern"] and "<move>" not in reading["move"]:
            line = f"{reading['pattern']!r}.format_map({{'from': {source}, 'to': {target}, 'item': {size}}})"
        else:
            line = f"({source}, {target})"
        lists = (f"{name}.append({line})" for name in scope.names if scope.kinds.get(name) is list)
        yield from (
            (6, step) for step in ([f"print({line})"] if reading["by"] == Way.PRINTING else [f"yield {line}", *lists])
        )
    for name, callee in callees.items():
        yield from ((5 + (len(callee.places) > 2), step) for step in _calls(scope, name, callee))
    for node in scope.statements:
        if not any(blocks(node)) and (makes_a_move(node, reading["by"]) or isinstance(node, ast.AugAssign)):
            yield 5, text.of(node)
    yield from ((7, f"{name} {sign}= 1") for name in counters for sign in "+-")
    yield from ((7, f"{one}, {other} = {other}, {one}") for one, other in combinations(places, 2))
    yield from ((7, f"{name} = {start}") for name in _undefined(scope, callees) for start in ("0", "1", "[]"))
    yield from (
        (7, f"return {name}") for name in scope.names if scope.kinds.get(name) in (list, str) and name not in places
    )


def _undefined(scope: Scope, callees: dict[str, Scope]) -> list[str]:
    nodes = (node for each in scope.statements for node in own_nodes(each) if isinstance(node, ast.Name))
    return list(dict.fromkeys(node.id for node in nodes if scope.is_unset(node.id) and node.id not in callees))[:2]


def _calls(scope: Scope, name: str, callee: Scope) -> Iterator[str]:
    """Each way of handing this function's stacks to that one, in the manner of the calls that there are."""
    known = [
        (each, node)
        for each in scope.statements
        for node in own_nodes(each)
        if isinstance(node, ast.Call) and callee_name(node) == name and not any(blocks(each))
    ]
    slots = [each for each in callee.parameters if each in callee.places]
    if not 1 < len(slots) <= len(scope.places):
        return
    for order in permutations(scope.places, len(slots)):
        given = dict(zip(slots, order, strict=True))
        for size in (f"{scope.size} - 1", scope.size)[: 1 + (callee is not scope)] if callee.size else [None]:
            values = [given.get(each) or (size if each == callee.size else each) for each in callee.parameters]
            call = f"{'self.' * callee.is_method}{name}({', '.join(map(str, values))})"
            if known:
                (start, end), (inner_start, inner_end) = map(scope.text.span, known[0])
                data = scope.text.data
                call = f"{data[start:inner_start].decode()}{call}{data[inner_end:end].decode()}"
            yield call
