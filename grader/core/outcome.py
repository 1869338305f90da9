"""What one run of one case came to, and what that earns."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from grader.core.ending import Ending
from grader.core.hand import judge_for
from grader.core.judge import Judge, Violation
from grader.core.puzzle import Position
from grader.core.report import Code
from grader.core.trace import Listener
from grader.exercise.model import Case

_MANY_MOVES = 100_000
LIMITS = (Code.STEP_LIMIT, Code.MEMORY_LIMIT, Code.TIME_LIMIT)
LOAD_FAILURES = (Code.SYNTAX_ERROR, Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)


class Outcome(NamedTuple):
    case: Case
    code: Code | None
    """What is wrong, if anything."""
    ending: Ending
    violation: Violation | None
    position: Position
    moves: int
    pushes: int
    trace: str

    @property
    def solved(self) -> bool:
        """The goal was reached by legal moves, and the function returned."""
        return self.finished and self.code in (None, Code.NOT_OPTIMAL, Code.EXERCISE_ERROR)

    @property
    def finished(self) -> bool:
        """The function returned and broke no rule, wherever it left the items."""
        return not self.violation and not self.ending.code

    @property
    def tower_elsewhere(self) -> int | None:
        """The stack that holds the finished tower, if it is neither the one to start from nor one to end on."""
        puzzle = self.case.puzzle
        if self.code is Code.WRONG_FINAL_STATE:
            for index, stack in enumerate(self.position):
                if len(stack) == self.case.n and stack in puzzle.goals[0] and stack != puzzle.start[index]:
                    return index
        return None

    def judged_through(self, operation: int) -> Judge:
        judge = judge_for(self.case.puzzle)
        judge.feed(self.trace[: operation + 1])
        return judge


def judged(case: Case, run: Callable[[Case, Listener], Ending]) -> Outcome:
    judge = judge_for(case.puzzle)
    if case.target_moves < _MANY_MOVES or sys.platform == "emscripten":  # A browser's Python has no threads.
        ending = run(case, judge)
    else:
        from grader.core.overlapping import Overlapping

        with Overlapping(judge) as listener:
            ending = run(case, listener)
    if not ending.code:
        judge.finish()
    code = judge.violation.code if judge.violation else ending.code or _result(judge, case, ending)
    return Outcome(case, code, ending, judge.violation, judge.position, judge.moves, judge.pushes, judge.trace)


def _result(judge: Judge, case: Case, ending: Ending) -> Code | None:
    if judge.position not in case.puzzle.goals:
        return Code.WRONG_FINAL_STATE if judge.moves else Code.NO_MOVES
    if case.wants_total and ending.total != judge.moves:
        return Code.WRONG_ANSWER
    if judge.moves > case.target_moves:
        return Code.NOT_OPTIMAL
    return Code.EXERCISE_ERROR if judge.moves < case.target_moves and not case.has_budget else None
