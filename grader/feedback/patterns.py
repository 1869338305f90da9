"""Causes that show in the outcomes of several sizes together."""

from itertools import takewhile

from grader.core.outcome import LIMITS, Outcome
from grader.core.words import Cause
from grader.exercise.model import Exercise
from grader.feedback.diagnosis import Diagnosis


def wrong_tower(exercise: Exercise, evidence: list[Outcome]) -> Diagnosis | None:
    if len({outcome.case.n for outcome in evidence}) < 3 or len({outcome.case.n % 2 for outcome in evidence}) < 2:
        return None
    elsewhere = [outcome.tower_elsewhere for outcome in evidence]
    if len(set(elsewhere)) == 1 and elsewhere[0] is not None:
        return Diagnosis(Cause.SWAPPED_DESTINATION, subject=exercise.labels[elsewhere[0]])
    for remainder, name in enumerate(("even", "odd")):
        pairs = zip(evidence, elsewhere, strict=True)
        if all(each.solved if each.case.n % 2 == remainder else stack is not None for each, stack in pairs):
            return Diagnosis(Cause.PARITY, subject=name)
    return None


def small_only(evidence: list[Outcome]) -> Diagnosis | None:
    solved = list(takewhile(lambda outcome: outcome.solved, evidence))
    rest = evidence[len(solved) :]
    if len(solved) < 2 or len(rest) < 2 or any(outcome.solved or outcome.code in LIMITS for outcome in rest):
        return None
    # Each larger case does the same as the rest: a fixed list of moves, or a failed look-up before any move.
    lengths = {len(outcome.trace) for outcome in rest}
    is_fixed = len(lengths) == 1 and max(lengths) <= len(solved[-1].trace)
    if is_fixed and all(outcome.finished or not outcome.trace for outcome in rest):
        return Diagnosis(Cause.SMALL_N_ONLY, subject=str(solved[-1].case.n))
    return None
