"""Runs a program again to gather evidence. Nothing here can change a score."""

from typing import NamedTuple

from grader.core.ending import Observation
from grader.core.outcome import LIMITS, Outcome
from grader.core.program import Program
from grader.core.report import Code
from grader.exercise.model import Exercise
from grader.feedback import waste
from grader.feedback.diagnosis import Diagnosis

_MOST_PROBLEMS = 6
_HAS_NO_LINE_YET = (*LIMITS, Code.RECURSION_LIMIT, Code.ABORTED)


class Problem(NamedTuple):
    outcome: Outcome
    mark: int | None
    """The place in the trace of the first bad or wasted move."""
    seen: Observation
    diagnosis: Diagnosis | None = None


def problems(outcomes: list[Outcome]) -> list[Problem]:
    """What the marked runs alone show, the headline first. Of the cases that share a problem, the smallest speaks."""
    distinct: dict[tuple[object, ...], Outcome] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.solved):
        if outcome.code:
            place = [frame.line for frame in outcome.ending.frames[-1:]] if outcome.code is Code.EXCEPTION else []
            distinct.setdefault((outcome.code, *place), outcome)
    return [problem(outcome) for outcome in list(distinct.values())[:_MOST_PROBLEMS]]


def problem(outcome: Outcome) -> Problem:
    mark = outcome.violation.operation if outcome.violation else None
    if outcome.code is Code.NOT_OPTIMAL:
        mark = waste.first_wasted(outcome)
    frames = outcome.ending.frames if outcome.ending.code is outcome.code else ()
    return Problem(outcome, mark, Observation(frames, outcome.ending.output))


def investigated(program: Program, exercise: Exercise, outcomes: list[Outcome], found: list[Problem]) -> list[Problem]:
    if not found:
        return found
    from grader.feedback.causes import Diagnostician  # Right code needs none of that.

    headline = found[0].outcome
    headline = headline._replace(ending=program.detailed(headline.case, headline.ending))
    first, *others = (observed(program, each) for each in found)
    return [first._replace(diagnosis=Diagnostician(program, exercise, headline, outcomes).diagnosis()), *others]


def observed(program: Program, problem: Problem) -> Problem:
    return problem._replace(seen=_observe(program, problem))


def stuck_after(outcome: Outcome) -> int:
    """Code that never stops moving is well into its loop once it has done twice what was needed."""
    made = len(outcome.trace)
    return made if made < 4096 else min(made, 4 * outcome.case.target_moves + 100)


def _observe(program: Program, problem: Problem) -> Observation:
    """Lines are too dear to record on every run, so a case that needs one is run again."""
    outcome, mark = problem.outcome, problem.mark
    if problem.seen.frames and outcome.ending.is_placed:
        return problem.seen
    if mark is not None and not problem.seen.frames:
        return program.locate(outcome.case, mark, mark + 1, then_stop=True)
    if not outcome.ending.is_placed:
        seen = program.locate(outcome.case, len(outcome.trace), len(outcome.trace) + 1, then_stop=True)
        return seen if seen.frames else problem.seen
    if outcome.code in _HAS_NO_LINE_YET:
        return program.locate_stall(outcome.case, stuck_after(outcome))
    return problem.seen
