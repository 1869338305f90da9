"""Edits that change a stack, a label, a number or a condition in one function."""

from itertools import combinations, permutations
from typing import NamedTuple

from grader.core.words import Cause
from grader.languages.cpp.edits.parameters import MOST_PERMUTED, size_and_pegs
from grader.languages.cpp.edits.switches import Switchboard, alternatives, choice
from grader.languages.cpp.rewriting import Rewriter, Site, condition_of
from grader.languages.cpp.syntax import Definition, Node, arguments, bare, callee, span_of, variable, walk

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_LABELS = ("CharacterLiteral", "StringLiteral")


class Use(NamedTuple):
    """A parameter that stands for a stack, where it is written."""

    switch: int
    name: str
    node: Node


class Expressions:
    def __init__(self, rewriter: Rewriter, board: Switchboard, function: Definition, own_functions: set[str]) -> None:
        self._rewriter = rewriter
        self._board = board
        self._file = function.place.file
        self._size, self._pegs = size_and_pegs(function)
        self._own_functions = own_functions

    def vary(self, site: Site) -> list[Use]:
        """Returns the statement's uses of pegs, unless it hands any to a function of the student's."""
        condition = condition_of(site.node)
        self._vary_condition(site, condition)
        uses: list[Use] = []
        nodes = list(walk(site.node if site.is_simple else condition))
        for node in nodes:
            self._vary_numbers(site, node, is_condition=bool(condition))
            span = span_of(node, self._file)
            if span and node.get("kind") == "DeclRefExpr" and (name := variable(node)) in self._pegs:
                switch = self._board.new_switch()
                uses.append(Use(switch, str(name), node))
                self._rewriter.around(self._file, span, f"({alternatives(switch, self._pegs)}", ")")
        in_calls = []
        for call in (node for node in nodes if callee(node) in self._own_functions):
            given = [use for use in uses if any(bare(each) is use.node for each in arguments(call))]
            in_calls += given
            self._permute_labels(site, call)
            for order in _other_orders([use.name for use in given]):
                self._board.add(Cause.WRONG_STACKS_IN_CALL, site, *map(self._setting, given, order))
        for use in uses:
            cause = Cause.WRONG_STACKS_IN_CALL if any(use is each for each in in_calls) else Cause.WRONG_STACK
            for peg in (peg for peg in self._pegs if peg != use.name):
                self._board.add(cause, site, self._setting(use, peg))
        if in_calls:
            return []
        self.rename(site, uses)
        return uses

    def rename(self, site: Site, uses: list[Use]) -> None:
        """Changes several uses at once. A move is often two statements, which both name the wrong stack."""
        for first, second in combinations(self._pegs, 2):
            for renamed in ({first: second}, {second: first}, {first: second, second: first}):
                settings = [self._setting(use, renamed[use.name]) for use in uses if use.name in renamed]
                if len(settings) > 1:
                    self._board.add(Cause.WRONG_STACK, site, *settings)

    def _setting(self, use: Use, peg: str) -> tuple[int, int]:
        return use.switch, self._pegs.index(peg) + 1

    def _text(self, node: Node) -> str:
        return self._rewriter.tree.text_of(node, self._file)

    def _vary_condition(self, site: Site, condition: Node) -> None:
        """Its opposite, and `==` for `=`."""
        if not (span := span_of(condition, self._file)):
            return
        is_on = self._board.toggle(Cause.WRONG_CONDITION, site)
        self._rewriter.around(self._file, span, f"(!{is_on} != !(", "))")
        sides = [self._text(each) for each in bare(condition).get("inner", ())]
        if bare(condition).get("opcode") == "=" and all(sides):
            is_on = self._board.toggle(Cause.WRONG_OPERATION, site)
            self._rewriter.around(self._file, span, f"({is_on} ? ({sides[0]}) == ({sides[1]}) : !!(", "))")

    def _permute_labels(self, site: Site, call: Node) -> None:
        """Other orders for the letters or texts that a call hands over."""
        given = ((node, span_of(node, self._file)) for node in map(bare, arguments(call)))
        labels = [(node, span) for node, span in given if span and node["kind"] in _LABELS]
        orders = _other_orders([self._text(node) for node, _ in labels])
        if not orders or len({node["kind"] for node, _ in labels}) > 1:
            return
        switch = self._board.new_switch()
        for place, (_, span) in enumerate(labels):
            others = alternatives(switch, (order[place] for order in orders))
            self._rewriter.around(self._file, span, f"({others}", ")")
        for position in range(1, len(orders) + 1):
            self._board.add(Cause.WRONG_STACKS_IN_CALL, site, (switch, position))

    def _vary_numbers(self, site: Site, node: Node, is_condition: bool) -> None:
        """One less, and one more."""
        is_test = is_condition and node.get("opcode") in _COMPARISONS
        tests_size = is_test and any(variable(each) == self._size for each in node["inner"])
        is_base_case = tests_size and site.node["kind"] == "IfStmt"
        cause = Cause.WRONG_CONDITION if is_test else Cause.WRONG_NUMBER
        for number in self._numbers_in(node):
            if number["type"]["qualType"] == "int" and (span := span_of(number, self._file)):
                switch = self._board.new_switch()
                self._rewriter.around(self._file, span, "(", f" - ({choice(switch)} == 1) + ({choice(switch)} == 2))")
                self._board.add(Cause.BASE_CASE_SKIPS_DISK if is_base_case else cause, site, (switch, 1))
                self._board.add(cause, site, (switch, 2))

    def _numbers_in(self, node: Node) -> list[Node]:
        """Among its arguments or operands, and only those that are plainly worked out while running."""
        if callee(node) in self._own_functions:
            # A parameter that is handed on as it is, with no cast, is taken by reference.
            given = [bare(each) for each in arguments(node) if each.get("kind") != "DeclRefExpr"]
            return [each for each in given if each.get("kind") == "IntegerLiteral" or variable(each) == self._size]
        if node.get("kind") == "BinaryOperator" and any(map(variable, walk(node))):
            literals = [each for each in map(bare, node["inner"]) if each.get("kind") == "IntegerLiteral"]
            return literals if literals and "*" not in node["inner"][0]["type"]["qualType"] else []
        return []


def _other_orders(names: list[str]) -> list[tuple[str, ...]]:
    return list(permutations(names))[1:] if len(names) <= MOST_PERMUTED else []
