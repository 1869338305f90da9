"""Finds where a legal solution first became longer than it need be."""

from bisect import bisect_left

from grader.core import shortest
from grader.core.outcome import Outcome


def first_wasted(outcome: Outcome) -> int | None:
    """The place in the trace of the operation that completes that move; None where the puzzle is too large to tell."""
    puzzle, target = outcome.case.puzzle, outcome.case.target_moves

    if puzzle.hand and not outcome.case.has_budget:
        return None

    def is_behind(operation: int) -> bool:
        judge = outcome.judged_through(operation)
        if outcome.case.has_budget:
            return judge.moves > target
        return judge.moves + shortest.distance(puzzle, judge.settled_position, shortest.SHORT_SEARCH) > target

    # Lost moves are never made up, so the point can be bisected. It is usually early, so look there first.
    end = 2
    try:
        while end < len(outcome.trace) and not is_behind(end):
            end *= 2
        return bisect_left(range(min(end, len(outcome.trace) - 1)), True, key=is_behind)
    except shortest.TooLarge:
        return None
