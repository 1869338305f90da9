"""One run of one case, judged."""

import sys
from collections.abc import Callable
from typing import NamedTuple

from grader.core.hand import judge_for
from grader.core.judge import Judge, Violation
from grader.core.program import Ending, Total
from grader.core.puzzle import Case, Position
from grader.core.trace import Listener
from grader.core.words import Code

LIMITS = (Code.STEP_LIMIT, Code.MEMORY_LIMIT, Code.TIME_LIMIT)
LOAD_FAILURES = (Code.SYNTAX_ERROR, Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)
_MANY_MOVES = 100_000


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
    program: int = 0
    """Which of the submission's programs made the run."""
    was_run: bool = True
    """False if the program could not be loaded."""
    was_rationed: bool = False
    """Whether it had only a hundredth of its fuel."""

    @property
    def finished(self) -> bool:
        """The code returned and broke no rule, wherever it left the items."""
        return not self.violation and not self.ending.code

    @property
    def solved(self) -> bool:
        """The goal was reached by legal moves, and the code returned."""
        return self.finished and self.code in (None, Code.NOT_OPTIMAL, Code.EXERCISE_ERROR)

    @property
    def has_wrong_total(self) -> bool:
        """The moves reached the goal, and only their number is wrong or missing."""
        return self.code is Code.WRONG_ANSWER and not self.ending.code

    @property
    def is_skipped(self) -> bool:
        """A rationed case that meets a limit has not had a whole run."""
        return self.was_rationed and self.code in LIMITS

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


def judged(case: Case, run: Callable[[Listener], Ending]) -> Outcome:
    """`run` is given the judge to send its trace to."""
    judge = judge_for(case.puzzle)
    if case.target_moves < _MANY_MOVES or sys.platform == "emscripten":  # A browser's Python has no threads.
        ending = run(judge)
    else:
        from grader.core.overlapping import Overlapping

        with Overlapping(judge) as listener:
            ending = run(listener)
    if not ending.code:
        judge.finish()
    code = _code(judge, case, ending)
    return Outcome(case, code, ending, judge.violation, judge.position, judge.moves, judge.pushes, judge.trace)


def _code(judge: Judge, case: Case, ending: Ending) -> Code | None:
    if judge.violation:
        return judge.violation.code
    if ending.code:
        return ending.code
    if judge.position not in case.puzzle.goals:
        return Code.WRONG_FINAL_STATE if judge.moves else Code.NO_MOVES
    if not is_right_total(case, ending.total, judge.moves):
        return Code.WRONG_ANSWER
    if judge.moves > case.target_moves:
        return Code.NOT_OPTIMAL
    if judge.moves < case.target_moves and not case.has_budget:
        return Code.EXERCISE_ERROR  # It has beaten the stated optimum.
    return None


def is_right_total(case: Case, total: Total | None, moves: int) -> bool:
    if not case.wants_total:
        return True
    return total is not None and total.moves == moves and total.n in (None, case.n)
