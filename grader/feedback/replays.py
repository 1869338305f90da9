"""Records cases for a page to play: the operations of each, and for as many as can be afforded their lines and calls.

The operations are already known, so they cost only room. Lines need another run under a watcher.
"""

from grader.core.ending import Observation
from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome
from grader.core.program import Program
from grader.core.report import Code, Replay, Step
from grader.exercise.model import Exercise
from grader.feedback import explain, investigate
from grader.feedback.investigate import Problem

SELF_CHECK_BUDGET = 9000
"""The budget when one submission is checked by itself. A class has far less for each."""
_MOST_PLACED = 4200  # All of a ten-disk tower, even if both tops are lifted for each move.
_PLACED_OF_A_LONG_CASE = 400
_STALL_STEPS = 2000  # Finding where code is stuck takes about as long as placing this many.
# For each step of the budget, how many operations may be played without their lines. Fourteen then cover ten towers.
_ROOM_PER_STEP = 300
_MOST_ROOM = 250_000  # Ten towers that visit every position take 177,000, at a byte or two each.
_ROOM_IF_UNPAIRED = 6  # The moves of such a trace are counted one by one, and each count is stored.
_SHORTEST_CUT = 2100


def record(
    program: Program, exercise: Exercise, outcomes: dict[int, Outcome], problems: list[Problem], budget: int
) -> tuple[Replay, ...]:
    """The headline's case, and as many others as fit. `budget` is of steps with lines. `outcomes` are by place."""
    replays = []
    headline = problems[0].outcome if problems else None
    known = {id(problem.outcome): problem for problem in problems}
    room = min(budget * _ROOM_PER_STEP, _MOST_ROOM)
    # Three items are the fewest that show a pattern.
    for place, outcome in sorted(outcomes.items(), key=lambda entry: abs(entry[1].case.n - 3)):
        if outcome.code in LOAD_FAILURES:
            continue
        end = investigate.stuck_after(outcome) if outcome.code in LIMITS else len(outcome.trace)
        price = 1 if _is_paired(outcome) else _ROOM_IF_UNPAIRED
        # A case that does not fit is cut, and leaves some room for the next.
        length = end if end * price <= room else min(end, max(room // price // 4, _SHORTEST_CUT))
        if length * price > room and outcome is not headline:
            continue
        room = max(0, room - length * price)
        count = length if length <= _MOST_PLACED else _PLACED_OF_A_LONG_CASE
        has_lines = outcome is headline or max(count, 2) <= budget
        budget -= max(count, 2) if has_lines else 0
        problem = known.get(id(outcome)) or _problem(outcome, has_lines)
        moment = _moment(problem, end)
        played = _around(moment if outcome.code else 0, length, range(end))
        placed = _around(moment if outcome.code else 0, count * has_lines, played)
        if id(outcome) not in known and _needs_a_run_to_place(problem):
            if budget >= _STALL_STEPS:
                budget -= _STALL_STEPS
                problem = investigate.observed(program, problem)
            else:
                problem = problem._replace(seen=Observation())
        replays.append(_record(program, exercise, place, problem, played, placed, moment))
    return tuple(sorted(replays, key=lambda replay: replay.case))


def _is_paired(outcome: Outcome) -> bool:
    return 2 * outcome.moves == len(outcome.trace) and not outcome.case.puzzle.hand


def _problem(outcome: Outcome, has_lines: bool) -> Problem:
    """To find the first wasted move takes a search, which is as dear as lines are."""
    if outcome.code is Code.NOT_OPTIMAL and not has_lines:
        return Problem(outcome, None, Observation())
    return investigate.problem(outcome)


def _needs_a_run_to_place(problem: Problem) -> bool:
    ending = problem.outcome.ending
    return problem.mark is None and bool(ending.code) and not (ending.frames and ending.is_placed)


def _moment(problem: Problem, end: int) -> int:
    """That an item was dropped or copied shows only when the function returns, so that is what its finding draws."""
    if problem.mark is None or problem.outcome.code in (Code.DROPPED_ITEM, Code.DUPLICATED_ITEM):
        return end
    return problem.mark + 1


def _around(middle: int, length: int, within: range) -> range:
    first = max(within.start, min(middle - length // 2, within.stop - length))
    return range(first, first + length)


def _record(
    program: Program, exercise: Exercise, place: int, problem: Problem, played: range, placed: range, moment: int
) -> Replay:
    outcome = problem.outcome
    seen = Observation()
    if placed:
        then_stop = placed.stop < len(outcome.trace) or not outcome.finished
        seen = program.locate(outcome.case, placed.start, placed.stop, then_stop=then_stop)
    return Replay(
        case=place,
        first=played.start,
        start=outcome.judged_through(played.start - 1).position if played.start else outcome.case.puzzle.start,
        operations=outcome.trace[played.start : played.stop],
        total=len(outcome.trace),
        moves=None if _is_paired(outcome) else _move_counts(outcome, played),
        first_placed=placed.start,
        steps=list(map(Step._make, seen.places[: len(placed)])),
        calls=list(seen.calls),
        mark=problem.mark,
        moment=moment,
        message=explain.message(exercise, outcome) if outcome.code else "",
        frames=tuple(frame for frame in problem.seen.frames if frame.call),
    )


def _move_counts(outcome: Outcome, played: range) -> list[int]:
    judge = outcome.judged_through(played.start - 1)
    counts = [judge.moves]
    for operation in outcome.trace[played.start : played.stop]:
        judge.feed(operation)
        counts.append(judge.moves)
    return counts
