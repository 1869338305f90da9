"""Small changes to the student's code. Compiling is slow, so all are written into one copy, each behind a switch.

An edit's patches are (switch, position, ""), and `choice(switch)` gives the position, which is 0 for the code as it is.
"""

from itertools import combinations, pairwise, permutations
from typing import NamedTuple

from grader.languages.cpp.outline import (
    POPS,
    TOPS,
    Function,
    Node,
    arguments,
    bare,
    callee,
    receivers,
    span_of,
    variable,
    walk,
)
from grader.languages.cpp.rewriting import MOST_SITES, Rewriter, Site, condition_of
from grader.model.ending import Edit, Place
from grader.model.protocol import Cause

_MOST_STATEMENTS = 120
_LIKELIEST_FIRST = (
    *(Cause.TOP_WITHOUT_POP, Cause.WRONG_STACKS_IN_CALL, Cause.WRONG_STACK),
    *(
        Cause.WRONG_OPERATION,
        Cause.BASE_CASE_SKIPS_DISK,
        Cause.WRONG_NUMBER,
        Cause.WRONG_CONDITION,
        Cause.STEP_ORDER,
        Cause.EXTRA_STEP,
    ),
    *(Cause.MISSING_BASE_CASE, Cause.MISSING_STEP),
)
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_CHOICE = "::__grader::choice"


class Switched(NamedTuple):
    edit: Edit
    site: int
    """The statement that must run for it to matter."""


class _Use(NamedTuple):
    """A parameter that stands for a stack, where it is written."""

    switch: int
    name: str
    node: Node


class Editor:
    def __init__(self, rewriter: Rewriter, functions: list[Function]) -> None:
        self._rewriter = rewriter
        self._names = {function.name for function in functions}
        self._switches = 0
        self._found: list[Switched] = []
        room = _MOST_STATEMENTS
        for number, function in enumerate(rewriter.outline.functions):
            sites = [site for site in rewriter.sites if site.function == number]
            if any(function is each for each in functions) and 0 < len(sites) <= room:
                room -= len(sites)
                self._edit(number, function, sites)
        self.edits = sorted(self._found, key=lambda each: _LIKELIEST_FIRST.index(each.edit.cause))

    def _switch(self) -> int:
        self._switches += 1
        if self._switches == MOST_SITES:
            raise OverflowError
        return self._switches

    def _add(self, cause: Cause, site: Site, *settings: tuple[int, int], place: Place | None = None) -> None:
        patches = tuple((switch, position, "") for switch, position in settings)
        self._found.append(Switched(Edit(cause, place or site.place, patches), site.number))

    def _edit(self, number: int, function: Function, sites: list[Site]) -> None:
        self._function, self._file = function, function.place.file
        self._size = _size_parameter(function)
        self._pegs = _pegs(function, self._size)
        steps = self._begin(sites)
        uses = {site.number: self._expressions(site) for site in sites[1:]}
        for owner, block, statements in self._rewriter.blocks:
            if owner == number and statements:
                self._added_steps(block, statements, steps)
                for first, second in pairwise(statements):
                    self._renamings(first, uses[first.number] + uses[second.number])
                self._orders(block, statements)
        for site in sites[1:]:
            if callee(bare(site.node)) == "exit" and function.returns == "void":
                self._rewriter.before(
                    self._file, site.start, f"if ({_CHOICE}({(switch := self._switch())})) return; else "
                )
                self._add(Cause.WRONG_OPERATION, site, (switch, 1))
            if _is_expression(site):
                self._rewriter.before(
                    self._file, site.start, f"if ({_CHOICE}({(switch := self._switch())})) {{}} else "
                )
                self._add(Cause.EXTRA_STEP, site, (switch, 1))

    # Steps that are added or moved

    def _begin(self, sites: list[Site]) -> list[str]:
        """Writes a base case, and the steps that can be added anywhere. Returns those."""
        function, size, pegs = self._function, self._size, self._pegs
        recursing = next(
            (site for site in reversed(sites[1:]) if _calls(site.node, function.name) and _is_expression(site)), None
        )
        first = next((site for site in sites[1:] if _calls(site.node, function.name)), None)
        stacks = [
            each.name
            for each in function.parameters
            if each.name in pegs and each.is_stack and "const" not in each.type
        ]
        steps = [f"::__grader::drop_top({name});" for name in stacks]
        steps += [f"::__grader::move_top({source}, {target});" for source, target in permutations(stacks, 2)]
        if recursing and size and len(pegs) <= 4 and "auto" not in function.returns:
            for order in permutations(pegs):
                given = dict(zip(pegs, order, strict=True)) | {size: f"{size} - 1"}
                steps.append(
                    f"{function.name}({', '.join(given.get(each.name, each.name) for each in function.parameters)});"
                )
        cases = " ".join(f"if (__which == {position}) {step}" for position, step in enumerate(steps, 1))
        text = f"auto __step = [&](int __which) {{ {cases} }}; "
        if first and size and function.returns in ("void", "int"):
            switch, result = self._switch(), "0" * (function.returns == "int")
            text += f"if ({_CHOICE}({switch}) && {size} <= 0) return {result}; "
            self._add(Cause.MISSING_BASE_CASE, sites[0], (switch, 1), place=first.place)
        self._rewriter.before(self._file, sites[0].start + 1, text, stage=0)
        return steps

    def _added_steps(self, block: Node, statements: list[Site], steps: list[str]) -> None:
        may_return = self._function.returns == "void"
        ends = [site.start for site in statements] + [block["range"]["end"]["offset"]]
        for place, offset in enumerate(ends):
            switch, beside = self._switch(), statements[max(0, place - 1)]
            leaving = f"if ({_CHOICE}({switch}) == {len(steps) + 1}) return; " * may_return
            self._rewriter.before(self._file, offset, f"__step({_CHOICE}({switch})); {leaving}")
            is_after_top = place and _is_simple(beside)
            looked_at = receivers(beside.node, TOPS) - receivers(block, POPS) if is_after_top else ()
            for position, step in enumerate([*steps, *["return;"] * may_return], 1):
                is_pop = any(step.endswith(f"drop_top({name});") for name in looked_at)
                self._add(Cause.TOP_WITHOUT_POP if is_pop else Cause.MISSING_STEP, beside, (switch, position))

    def _orders(self, block: Node, statements: list[Site]) -> None:
        """A statement is left out where it is, and written again one or two further up or down."""
        ends = [site.start for site in statements] + [block["range"]["end"]["offset"]]
        for place, site in enumerate(statements):
            span = span_of(site.node, self._file)
            # A local variable might not exist there.
            has_locals = any(
                each.get("referencedDecl", {}).get("kind") == "VarDecl" and "stream" not in each["type"]["qualType"]
                for each in walk(site.node)
            )
            if not (span and _is_expression(site)) or has_locals:
                continue
            switch, text = self._switch(), self._text(site.node)
            targets = [each for each in (place + 2, place - 1, place + 3, place - 2) if 0 <= each < len(ends)]
            for position, target in enumerate(targets, 1):
                self._rewriter.before(
                    self._file, ends[target], f"if ({_CHOICE}({switch}) == {position}) {{ {text}; }} ", stage=1
                )
                self._add(Cause.STEP_ORDER, site, (switch, position))
            self._rewriter.before(self._file, site.start, f"if ({_CHOICE}({switch})) {{}} else ")

    # Expressions

    def _expressions(self, site: Site) -> list[_Use]:
        condition = condition_of(site.node)
        if span := span_of(condition, self._file):
            self._rewriter.around(self._file, span, f"(bool({_CHOICE}({(switch := self._switch())})) != bool(", "))")
            self._add(Cause.WRONG_CONDITION, site, (switch, 1))
            sides = [self._text(each) for each in bare(condition).get("inner", ())]
            if bare(condition).get("opcode") == "=" and all(sides):
                opening = f"({_CHOICE}({(switch := self._switch())}) ? ({sides[0]}) == ({sides[1]}) : bool("
                self._rewriter.around(self._file, span, opening, "))")
                self._add(Cause.WRONG_OPERATION, site, (switch, 1))
        uses: list[_Use] = []
        nodes = list(walk(site.node if _is_simple(site) else condition))
        for node in nodes:
            self._numbers(site, node, is_condition=bool(condition))
            span = span_of(node, self._file)
            if span and node.get("kind") == "DeclRefExpr" and (name := variable(node)) in self._pegs:
                uses.append(_Use(switch := self._switch(), str(name), node))
                others = "".join(f"{_CHOICE}({switch}) == {k} ? {peg} : " for k, peg in enumerate(self._pegs, 1))
                self._rewriter.around(self._file, span, f"({others}", ")")
        in_calls = []
        for call in (node for node in nodes if callee(node) in self._names):
            given = [use for use in uses if any(bare(each) is use.node for each in arguments(call))]
            in_calls += given
            self._labels(site, call)
            for order in list(permutations(use.name for use in given))[1:] if len(given) <= 4 else ():
                self._add(Cause.WRONG_STACKS_IN_CALL, site, *map(self._set, given, order))
        for use in uses:
            for peg in (peg for peg in self._pegs if peg != use.name):
                cause = Cause.WRONG_STACKS_IN_CALL if any(use is each for each in in_calls) else Cause.WRONG_STACK
                self._add(cause, site, self._set(use, peg))
        if len(uses) > 1 and not in_calls:
            self._renamings(site, uses)
        return [] if in_calls else uses

    def _text(self, node: Node) -> str:
        start, end = span_of(node, self._file) or (0, 0)
        return self._rewriter.outline.sources[self._file][start:end].decode(errors="replace")

    def _labels(self, site: Site, call: Node) -> None:
        """Other orders for the letters or texts that a call hands over."""
        given = ((bare(each), span_of(bare(each), self._file)) for each in arguments(call))
        labels = [
            (node, span) for node, span in given if span and node["kind"] in ("CharacterLiteral", "StringLiteral")
        ]
        if not 1 < len(labels) <= 4 or len({node["kind"] for node, _ in labels}) > 1:
            return
        switch, orders = self._switch(), list(permutations(self._text(node) for node, _ in labels))[1:]
        for place, (_, span) in enumerate(labels):
            others = "".join(f"{_CHOICE}({switch}) == {k} ? {order[place]} : " for k, order in enumerate(orders, 1))
            self._rewriter.around(self._file, span, f"({others}", ")")
        for position in range(1, len(orders) + 1):
            self._add(Cause.WRONG_STACKS_IN_CALL, site, (switch, position))

    def _set(self, use: _Use, peg: str) -> tuple[int, int]:
        return use.switch, self._pegs.index(peg) + 1

    def _renamings(self, site: Site, uses: list[_Use]) -> None:
        """A move is often two statements, which both name the wrong stack."""
        for first, second in combinations(self._pegs, 2):
            for renamed in ({first: second}, {second: first}, {first: second, second: first}):
                if len(changed := [use for use in uses if use.name in renamed]) > 1:
                    self._add(Cause.WRONG_STACK, site, *(self._set(use, renamed[use.name]) for use in changed))

    def _numbers(self, site: Site, node: Node, is_condition: bool) -> None:
        """Only those that are plainly worked out while running."""
        parts = [bare(each) for each in node.get("inner", ())]
        if callee(node) in self._names:
            # A parameter that is handed on as it is, with no cast, is taken by reference.
            given = [bare(each) for each in arguments(node) if each.get("kind") != "DeclRefExpr"]
            numbers = [each for each in given if each.get("kind") == "IntegerLiteral" or variable(each) == self._size]
        elif node.get("kind") == "BinaryOperator" and any(map(variable, walk(node))):
            numbers = [
                each
                for each in parts
                if each.get("kind") == "IntegerLiteral" and "*" not in node["inner"][0]["type"]["qualType"]
            ]
        else:
            return
        for number in numbers:
            if number["type"]["qualType"] == "int" and (span := span_of(number, self._file)):
                switch = self._switch()
                self._rewriter.around(
                    self._file, span, "(", f" - ({_CHOICE}({switch}) == 1) + ({_CHOICE}({switch}) == 2))"
                )
                is_test = is_condition and node.get("opcode") in _COMPARISONS
                is_base = (
                    is_test and site.node["kind"] == "IfStmt" and any(variable(each) == self._size for each in parts)
                )
                cause = Cause.WRONG_CONDITION if is_test else Cause.WRONG_NUMBER
                self._add(Cause.BASE_CASE_SKIPS_DISK if is_base else cause, site, (switch, 1))
                self._add(cause, site, (switch, 2))


def _size_parameter(function: Function) -> str:
    numbers = [each.name for each in function.parameters if each.type.replace("const ", "") in _NUMBERS and each.name]
    worked_on = {
        variable(part) for node in walk(function.body) if node.get("kind") == "BinaryOperator" for part in node["inner"]
    }
    return next(iter([name for name in numbers if name in worked_on] or numbers), "")


_NUMBERS = ("int", "unsigned int", "long", "long long", "short", "size_t", "std::size_t")


def _pegs(function: Function, size: str) -> list[str]:
    """The stacks; or else the largest group of parameters of one type, which are taken to be their labels."""
    groups: dict[str, list[str]] = {}
    stacks = [each for each in function.parameters if each.is_stack]
    for each in stacks or function.parameters:
        if each.name not in ("", size):
            groups.setdefault(each.type, []).append(each.name)
    pegs = max(groups.values(), key=len, default=[])
    return pegs if stacks or len(pegs) > 1 else []


def _calls(node: Node, name: str) -> bool:
    return any(callee(each) == name for each in walk(node))


def _is_expression(site: Site) -> bool:
    return not site.node["kind"].endswith("Stmt")


def _is_simple(site: Site) -> bool:
    return _is_expression(site) or site.node["kind"] in ("DeclStmt", "ReturnStmt")
