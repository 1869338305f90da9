"""Small changes to the student's code. Compiling is slow, so all are written into one copy, each behind a switch.

switches     the switches, and the edits that set them
parameters   the size and the pegs among a function's parameters
steps        adds, moves and leaves out whole statements
expressions  changes a stack, a number or a condition
"""

from itertools import pairwise

from grader.core.words import Cause
from grader.languages.cpp.edits.expressions import Expressions
from grader.languages.cpp.edits.steps import Steps
from grader.languages.cpp.edits.switches import Switchboard, Switched
from grader.languages.cpp.rewriting import Rewriter
from grader.languages.cpp.syntax import Definition

_MOST_STATEMENTS = 120
_LIKELIEST_FIRST = (
    Cause.TOP_WITHOUT_POP,
    Cause.WRONG_STACKS_IN_CALL,
    Cause.WRONG_STACK,
    Cause.WRONG_OPERATION,
    Cause.BASE_CASE_SKIPS_DISK,
    Cause.WRONG_NUMBER,
    Cause.WRONG_CONDITION,
    Cause.STEP_ORDER,
    Cause.EXTRA_STEP,
    Cause.MISSING_BASE_CASE,
    Cause.MISSING_STEP,
)


def write_edits(rewriter: Rewriter, functions: list[Definition]) -> list[Switched]:
    """Into those of the functions that there is room for. Raises OverflowError if the switches run out."""
    board, names, room = Switchboard(), {function.name for function in functions}, _MOST_STATEMENTS
    for number, function in enumerate(rewriter.tree.functions):
        sites = [site for site in rewriter.sites if site.function == number]
        if not (any(function is each for each in functions) and 0 < len(sites) <= room):
            continue
        room -= len(sites)
        start, *statements = sites
        steps, expressions = Steps(rewriter, board, function), Expressions(rewriter, board, function, names)
        steps.begin(start, statements)
        uses = {site.number: expressions.vary(site) for site in statements}
        for owner, block, inside in rewriter.blocks:
            if owner == number and inside:
                steps.add(block, inside)
                for first, second in pairwise(inside):
                    expressions.rename(first, uses[first.number] + uses[second.number])
                steps.reorder(block, inside)
        for site in statements:
            steps.leave_out(site)
    return sorted(board.edits, key=lambda each: _LIKELIEST_FIRST.index(each.edit.cause))
