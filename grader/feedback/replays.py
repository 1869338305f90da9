"""Records cases for a page to play: the operations of each, and for as many as can be afforded their lines and calls.

The operations are already known, so they cost only room. Lines need another run under a watcher.
"""

from collections.abc import Callable

from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome
from grader.core.report import CallInProgress, Replay, Step
from grader.core.words import Code
from grader.exercise.model import Exercise
from grader.feedback import explain, problems, stuck
from grader.feedback.problems import Problem
from grader.languages.inspector import Focus, Inspector, Watch

_MOST_PLACED = 4200  # All of a ten-disk tower, even if both tops are lifted for each move.
_PLACED_OF_A_LONG_CASE = 400
_STALL_STEPS = 2000  # Finding where code is stuck takes about as long as placing this many.
_LONG_RUN_STEPS = 200
# For each step of the budget, how many operations may be played without their lines. Fourteen then cover ten towers.
_ROOM_PER_STEP = 300
_MOST_ROOM = 250_000  # Ten towers that visit every position take 177,000, at a byte or two each.
_ROOM_IF_UNPAIRED = 6  # The moves of such a trace are counted one by one, and each count is stored.
_SHORTEST_CUT = 2100


class Replayer:
    def __init__(
        self,
        exercise: Exercise,
        inspector_of: Callable[[Outcome], Inspector],
        observed: Callable[[Problem], Problem],
        budget: int,
    ) -> None:
        """`budget` is of steps with lines."""
        self._exercise = exercise
        self._inspector_of = inspector_of
        self._observed = observed
        self._budget = budget
        self._room = min(budget * _ROOM_PER_STEP, _MOST_ROOM)

    def record(self, outcomes: dict[int, Outcome], found: list[Problem]) -> tuple[Replay, ...]:
        """The headline's case, and as many others as fit. `outcomes` are by the places of their cases."""
        known = {id(problem.outcome): problem for problem in found}
        replays = []
        # Three items are the fewest that show a pattern.
        for place, outcome in sorted(outcomes.items(), key=lambda entry: abs(entry[1].case.n - 3)):
            is_headline = bool(found) and outcome is found[0].outcome
            if outcome.code not in LOAD_FAILURES:
                replays.append(self._replay(place, outcome, known.get(id(outcome)), is_headline))
        return tuple(sorted(filter(None, replays), key=lambda replay: replay.case))

    def _replay(self, place: int, outcome: Outcome, known: Problem | None, is_headline: bool) -> Replay | None:
        end = stuck.stuck_after(outcome) if outcome.code in LIMITS else len(outcome.trace)
        length = self._take_room(outcome, end, is_headline)
        if length is None:
            return None
        placed_count = length if length <= _MOST_PLACED else _PLACED_OF_A_LONG_CASE
        has_lines = self._spend(max(placed_count, 2), insist=is_headline)
        problem = known or self._problem(outcome, has_lines)
        moment = _moment(problem, end)
        middle = moment if outcome.code else 0
        played = _around(middle, length, range(end))
        placed = _around(middle, placed_count if has_lines else 0, played)
        steps, calls = self._lines(outcome, placed)
        return Replay(
            case=place,
            first=played.start,
            start=outcome.judged_through(played.start - 1).position if played.start else outcome.case.puzzle.start,
            operations=outcome.trace[played.start : played.stop],
            total=len(outcome.trace),
            moves=None if _is_paired(outcome) else _move_counts(outcome, played),
            first_placed=placed.start,
            steps=steps,
            calls=calls,
            mark=problem.mark,
            moment=moment,
            message=explain.message(self._exercise, problem) if outcome.code else "",
            frames=tuple(frame for frame in problem.frames if frame.call),
        )

    def _take_room(self, outcome: Outcome, end: int, is_headline: bool) -> int | None:
        """How many operations to play. A case that does not fit is cut, and leaves some room for the next."""
        price = 1 if _is_paired(outcome) else _ROOM_IF_UNPAIRED
        length = end if end * price <= self._room else min(end, max(self._room // price // 4, _SHORTEST_CUT))
        if length * price > self._room and not is_headline:
            return None
        self._room = max(0, self._room - length * price)
        return length

    def _spend(self, steps: int, insist: bool = False) -> bool:
        if steps > self._budget and not insist:
            return False
        self._budget -= steps
        return True

    def _problem(self, outcome: Outcome, has_lines: bool) -> Problem:
        """Of a case that no finding is about. To find the first wasted move takes a search, as dear as lines are."""
        problem = problems.problem_of(outcome, seeks_waste=has_lines)
        if not problems.is_told_by_ending(outcome):
            return problem
        if stuck.is_cut_off(outcome.ending):
            is_affordable = self._spend(_STALL_STEPS)
        elif outcome.code is Code.RECURSION_LIMIT or len(outcome.trace) > _MOST_PLACED:
            is_affordable = self._spend(_LONG_RUN_STEPS)
        else:
            is_affordable = True
        return self._observed(problem) if is_affordable else problem

    def _lines(self, outcome: Outcome, placed: range) -> tuple[list[Step], list[CallInProgress]]:
        if not placed:
            return [], []
        stops = placed.stop < len(outcome.trace) or not outcome.finished
        record = self._inspector_of(outcome).watch(outcome.case, Watch(Focus.STEPS, placed.start, placed.stop, stops))
        if not record:
            return [], []
        steps = [Step(*moment) for moment in record.steps[: len(placed)]]
        return steps, [CallInProgress(call.caller, call.callers_line, call.file, call.text) for call in record.calls]


def _is_paired(outcome: Outcome) -> bool:
    return 2 * outcome.moves == len(outcome.trace) and not outcome.case.puzzle.hand


def _moment(problem: Problem, end: int) -> int:
    """That an item was dropped or copied shows only when the function returns, so that is what its finding draws."""
    if problem.mark is None or problem.outcome.code in (Code.DROPPED_ITEM, Code.DUPLICATED_ITEM):
        return end
    return problem.mark + 1


def _around(middle: int, length: int, within: range) -> range:
    first = max(within.start, min(middle - length // 2, within.stop - length))
    return range(first, first + length)


def _move_counts(outcome: Outcome, played: range) -> list[int]:
    judge = outcome.judged_through(played.start - 1)
    counts = [judge.moves]
    for operation in outcome.trace[played.start : played.stop]:
        judge.feed(operation)
        counts.append(judge.moves)
    return counts
