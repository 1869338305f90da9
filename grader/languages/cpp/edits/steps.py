"""Edits that add, move or leave out a whole statement of one function."""

from itertools import permutations

from grader.core.words import Cause
from grader.languages.cpp.edits.parameters import MOST_PERMUTED, size_and_pegs
from grader.languages.cpp.edits.switches import Switchboard, choice
from grader.languages.cpp.rewriting import Rewriter, Site, Stage
from grader.languages.cpp.syntax import POPS, TOPS, Definition, Node, bare, callee, calls, receivers, span_of, walk


class Steps:
    def __init__(self, rewriter: Rewriter, board: Switchboard, function: Definition) -> None:
        self._rewriter = rewriter
        self._board = board
        self._function, self._file = function, function.place.file
        self._size, self._pegs = size_and_pegs(function)
        self._steps: list[str] = []

    def begin(self, start: Site, statements: list[Site]) -> None:
        """At the function's start, writes a base case, and `__step`, which takes any of the steps that `add` offers."""
        function, size = self._function, self._size
        recursing = [site for site in statements if calls(site.node, function.name)]
        self._steps = self._moves()
        if any(site.is_expression for site in recursing):
            self._steps += self._recursive_calls()
        text = "" if self._rewriter.has_c else f"auto __step = [&](int __which) {{ {self._cases('__which')} }}; "
        if recursing and size and function.returns in ("void", "int"):
            is_on = self._board.toggle(Cause.MISSING_BASE_CASE, start, recursing[0].place)
            text += f"if ({is_on} && {size} <= 0) return {'0' if function.returns == 'int' else ''}; "
        self._rewriter.before(self._file, start.start + 1, text, Stage.CLOSING)

    def _cases(self, which: str) -> str:
        return " ".join(f"if ({which} == {position}) {step}" for position, step in enumerate(self._steps, 1))

    def _taking_a_step(self, which: str) -> str:
        """C has no lambda, so there the steps are written out in each gap."""
        return self._cases(which) if self._rewriter.has_c else f"__step({which});"

    def _moves(self) -> list[str]:
        pegs = (each for each in self._function.parameters if each.name in self._pegs)
        stacks = [each.name for each in pegs if each.is_stack and "const" not in each.type]
        moves = [f"::__grader::move_top({source}, {target});" for source, target in permutations(stacks, 2)]
        return [*map(_dropping, stacks), *moves]

    def _recursive_calls(self) -> list[str]:
        function, size, pegs = self._function, self._size, self._pegs
        if not size or len(pegs) > MOST_PERMUTED or "auto" in function.returns:
            return []
        steps = []
        for order in permutations(pegs):
            changed = dict(zip(pegs, order, strict=True)) | {size: f"{size} - 1"}
            given = ", ".join(changed.get(each.name, each.name) for each in function.parameters)
            steps.append(f"{function.name}({given});")
        return steps

    def add(self, block: Node, statements: list[Site]) -> None:
        """Any one step, in each gap of the block."""
        may_return = self._function.returns == "void"
        steps = [*self._steps, "return;"] if may_return else self._steps
        for place, offset in enumerate(_gaps(block, statements)):
            switch, beside = self._board.new_switch(), statements[max(0, place - 1)]
            leaving = f"if ({choice(switch)} == {len(steps)}) return; " if may_return else ""
            self._rewriter.before(self._file, offset, f"{self._taking_a_step(choice(switch))} {leaving}")
            never_popped = receivers(beside.node, TOPS) - receivers(block, POPS) if place and beside.is_simple else ()
            missing_pops = set(map(_dropping, never_popped))
            for position, step in enumerate(steps, 1):
                cause = Cause.TOP_WITHOUT_POP if step in missing_pops else Cause.MISSING_STEP
                self._board.add(cause, beside, (switch, position))

    def reorder(self, block: Node, statements: list[Site]) -> None:
        """A statement is left out where it is, and written again one or two further up or down."""
        gaps = _gaps(block, statements)
        for place, site in enumerate(statements):
            # A local variable might not exist there.
            if not (span_of(site.node, self._file) and site.is_expression) or _uses_locals(site.node):
                continue
            switch, text = self._board.new_switch(), self._rewriter.tree.text_of(site.node, self._file)
            targets = [gaps[each] for each in (place + 2, place - 1, place + 3, place - 2) if 0 <= each < len(gaps)]
            for position, target in enumerate(targets, 1):
                again = f"if ({choice(switch)} == {position}) {{ {text}; }} "
                self._rewriter.before(self._file, target, again, Stage.MARKING)
                self._board.add(Cause.STEP_ORDER, site, (switch, position))
            self._rewriter.before(self._file, site.start, f"if ({choice(switch)}) {{}} else ")

    def leave_out(self, site: Site) -> None:
        """An `exit` may also have been meant as a `return`."""
        if callee(bare(site.node)) == "exit" and self._function.returns == "void":
            is_on = self._board.toggle(Cause.WRONG_OPERATION, site)
            self._rewriter.before(self._file, site.start, f"if ({is_on}) return; else ")
        if site.is_expression:
            is_on = self._board.toggle(Cause.EXTRA_STEP, site)
            self._rewriter.before(self._file, site.start, f"if ({is_on}) {{}} else ")


def _dropping(stack: str) -> str:
    return f"::__grader::drop_top({stack});"


def _gaps(block: Node, statements: list[Site]) -> list[int]:
    """The offsets before each statement, and after the last."""
    return [*(site.start for site in statements), block["range"]["end"]["offset"]]


def _uses_locals(node: Node) -> bool:
    """Any variable but a parameter or a stream is taken for one."""
    return any(
        each.get("referencedDecl", {}).get("kind") == "VarDecl" and "stream" not in each["type"]["qualType"]
        for each in walk(node)
    )
