"""Records cases step by step, with the student's line and calls at each step, for a page to play."""

from itertools import zip_longest

from grader import trace
from grader.feedback import findings, waste
from grader.report import Replay
from grader.runner import LIMITS, LOAD_FAILURES, Outcome
from grader.sandbox.session import Session

_MOST_STEPS = 2100  # All of a ten-disk tower.
_MOST_STEPS_OF_A_RUNAWAY = 200


def record(
    session: Session, outcomes: list[Outcome], explanations: list[findings.Explanation], budget: int
) -> tuple[Replay, ...]:
    """The headline's case, and as many others as fit in a budget of steps."""
    replays = []
    headline = explanations[0].outcome if explanations else None
    explained = {id(each.outcome): each for each in explanations}
    # Three items are the fewest that show a pattern.
    for place, outcome in sorted(enumerate(outcomes), key=lambda entry: abs(entry[1].case.n - 3)):
        steps = min(len(outcome.trace), _MOST_STEPS_OF_A_RUNAWAY if outcome.code in LIMITS else _MOST_STEPS)
        if outcome.code in LOAD_FAILURES or (outcome is not headline and max(steps, 2) > budget):
            continue
        budget -= max(steps, 2)
        replays.append(_record(session, place, outcome, steps, explained.get(id(outcome))))
    return tuple(sorted(replays, key=lambda replay: replay.case))


def _record(
    session: Session, place: int, outcome: Outcome, length: int, explanation: findings.Explanation | None
) -> Replay:
    if explanation:
        mark, frames = explanation.mark, explanation.finding.calls
    else:
        mark, frames = findings.marked_operation(session.exercise, outcome), outcome.ending.frames
    first = 0 if mark is None or mark < length else min(mark - length // 2, len(outcome.trace) - length)
    last = first + length
    judge = waste.judged_through(outcome, first - 1)
    start = judge.position
    shown = outcome.trace[first:last]
    cut = length < len(outcome.trace)
    calls: tuple[tuple[int, int, str, str], ...] = ()
    places: tuple[tuple[int, int], ...] = ()
    if shown and outcome.ending.subject != "clock":
        seen = session.watch_steps(outcome.case, first, last, then_stop=cut or not outcome.finished)
        calls, places = seen.calls, seen.steps[:length]
    steps = []
    for operation, meaning, where in zip_longest(shown, trace.operations(shown, start), places):
        judge.feed(operation)
        is_push, stack, item = meaning
        call, line = where or (-1, 0)
        steps.append((is_push, stack, item, judge.moves, call, line))
    stop = frames if outcome.code is outcome.ending.code and not cut else ()
    message = findings.message(session.exercise, outcome) if outcome.code else ""
    return Replay(place, start, steps, list(calls), None if mark is None else mark - first, message, cut, stop)
