"""Records cases step by step, with the student's line and calls at each step, for a page to play."""

from itertools import zip_longest

from grader.exercise.model import Exercise
from grader.feedback import explain, investigate
from grader.feedback.investigate import Problem
from grader.judging.outcome import LIMITS, LOAD_FAILURES, Outcome
from grader.languages.program import Program
from grader.model import trace
from grader.model.ending import Observation
from grader.model.report import Replay, Step

_MOST_STEPS = 2100  # All of a ten-disk tower.
_MOST_STEPS_OF_A_RUNAWAY = 200


def record(
    program: Program, exercise: Exercise, outcomes: dict[int, Outcome], problems: list[Problem], budget: int
) -> tuple[Replay, ...]:
    """The headline's case, and as many others as fit in a budget of steps. `outcomes` are by their cases' places."""
    replays = []
    headline = problems[0].outcome if problems else None
    known = {id(problem.outcome): problem for problem in problems}
    # Three items are the fewest that show a pattern.
    for place, outcome in sorted(outcomes.items(), key=lambda entry: abs(entry[1].case.n - 3)):
        steps = min(len(outcome.trace), _MOST_STEPS_OF_A_RUNAWAY if outcome.code in LIMITS else _MOST_STEPS)
        if outcome.code in LOAD_FAILURES or (outcome is not headline and max(steps, 2) > budget):
            continue
        budget -= max(steps, 2)
        replays.append(_record(program, exercise, place, known.get(id(outcome)) or investigate.problem(outcome), steps))
    return tuple(sorted(replays, key=lambda replay: replay.case))


def _record(program: Program, exercise: Exercise, place: int, problem: Problem, length: int) -> Replay:
    outcome, mark = problem.outcome, problem.mark
    first = 0 if mark is None or mark < length else min(mark - length // 2, len(outcome.trace) - length)
    judge = outcome.judged_through(first - 1)
    start = judge.position
    shown = outcome.trace[first : first + length]
    cut = length < len(outcome.trace)
    seen = Observation()
    if shown:
        seen = program.locate(outcome.case, first, first + length, then_stop=cut or not outcome.finished)
    steps = []
    for operation, meaning, where in zip_longest(shown, trace.operations(shown, start), seen.places[:length]):
        judge.feed(operation)
        is_push, stack, item = meaning
        steps.append(Step(is_push, stack, item, judge.moves, *(where or (-1, 0))))
    stop = tuple(
        frame for frame in problem.seen.frames if frame.call and outcome.code is outcome.ending.code and not cut
    )
    message = explain.message(exercise, outcome) if outcome.code else ""
    return Replay(place, start, steps, list(seen.calls), None if mark is None else mark - first, message, cut, stop)
