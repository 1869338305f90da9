"""Names the cause of the headline, where there is evidence for one.

The evidence is of three kinds: what the guest saw as the case ended, a pattern across sizes, and an experiment, in
which one small change to the call or the code makes every small case pass.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import permutations, takewhile
from typing import NamedTuple

from grader.exercise.model import Call, Case, Exercise
from grader.judging.outcome import LIMITS, LOAD_FAILURES, Outcome, judged
from grader.languages.program import Program, Variation
from grader.model import trace
from grader.model.protocol import Cause
from grader.model.report import Code

_DESTINATION = re.compile(r"(?i:dest|dst|target|goal)|to(?![a-z])")
_MOST_REPAIRS = 60
_MOST_ARGUMENTS = 5
_MOST_LIMITS = 6  # Experiments that never end, before the rest are given up.


class Diagnosis(NamedTuple):
    cause: Cause
    subject: str = ""
    line: int | None = None


def diagnose(program: Program, exercise: Exercise, headline: Outcome, outcomes: list[Outcome]) -> Diagnosis | None:
    ending = headline.ending
    if ending.cause and ending.code and ending.code is headline.code:
        return Diagnosis(ending.cause, ending.subject)
    if _refills(headline):
        return Diagnosis(Cause.REFILLS_SOURCE)
    if (stack := _tower_elsewhere(headline)) is not None and _is_named_as_goal(exercise, headline, stack):
        return Diagnosis(Cause.SWAPPED_DESTINATION, exercise.stacks[stack])
    if headline.solved or headline.code in (*LOAD_FAILURES, Code.MEMORY_LIMIT, Code.TIME_LIMIT, Code.ABORTED):
        return None
    graded = {outcome.case for outcome in outcomes}
    samples = [
        judged(case, partial(program.try_variation, variation=Variation()))
        for case in exercise.samples
        if case not in graded
    ]
    evidence = sorted(outcomes + samples, key=lambda outcome: outcome.case.n)
    return (
        _wrong_tower(exercise, evidence)
        or _Experiments(program, exercise, headline, evidence).diagnosis()
        or _never_moves(evidence)
        or _small_only(evidence)
    )


def _refills(outcome: Outcome) -> bool:
    """Its first act is to push the bottom item of a stack onto that same stack."""
    if outcome.code not in (Code.DUPLICATED_ITEM, Code.LARGER_ON_SMALLER):
        return False
    stack, item = trace.decode(outcome.trace[0])
    return outcome.case.puzzle.start[stack][:1] == (item,)


def _wrong_tower(exercise: Exercise, evidence: list[Outcome]) -> Diagnosis | None:
    if len({outcome.case.n for outcome in evidence}) < 3 or len({outcome.case.n % 2 for outcome in evidence}) < 2:
        return None
    elsewhere = [_tower_elsewhere(outcome) for outcome in evidence]
    if len(set(elsewhere)) == 1 and elsewhere[0] is not None:
        return Diagnosis(Cause.SWAPPED_DESTINATION, exercise.stacks[elsewhere[0]])
    for remainder, name in enumerate(("even", "odd")):
        pairs = zip(evidence, elsewhere, strict=True)
        if all(each.solved if each.case.n % 2 == remainder else stack is not None for each, stack in pairs):
            return Diagnosis(Cause.PARITY, name)
    return None


def _tower_elsewhere(outcome: Outcome) -> int | None:
    """The stack that holds the finished tower, if it is neither the one to start from nor the one to end on."""
    puzzle = outcome.case.puzzle
    if outcome.code is Code.WRONG_FINAL_STATE:
        for index, stack in enumerate(outcome.position):
            if len(stack) == outcome.case.n and stack in puzzle.goal and stack != puzzle.start[index]:
                return index
    return None


def _is_named_as_goal(exercise: Exercise, outcome: Outcome, stack: int) -> bool:
    """Whether the student's own name for this stack says that they took it for the destination."""
    name = dict(zip(exercise.call.arguments, outcome.ending.parameters.split(", "), strict=False)).get(stack, "")
    goals = [goal for goal, items in exercise.named(outcome.case.puzzle.goal).items() if items]
    return name != exercise.stacks[stack] and (name in goals or bool(_DESTINATION.match(name)))


def _never_moves(evidence: list[Outcome]) -> Diagnosis | None:
    if all(outcome.code is Code.NO_MOVES for outcome in evidence):
        causes = {outcome.ending.cause for outcome in evidence}
        if len(causes) == 1 and (cause := causes.pop()):
            return Diagnosis(cause)
    return None


def _small_only(evidence: list[Outcome]) -> Diagnosis | None:
    solved = list(takewhile(lambda outcome: outcome.solved, evidence))
    rest = evidence[len(solved) :]
    if len(solved) < 2 or len(rest) < 2 or any(outcome.solved or outcome.code in LIMITS for outcome in rest):
        return None
    # Each larger case does the same as the rest: a fixed list of moves, or a failed look-up before any move.
    lengths = {len(outcome.trace) for outcome in rest}
    is_fixed = len(lengths) == 1 and max(lengths) <= len(solved[-1].trace)
    if is_fixed and all(outcome.finished or not outcome.trace for outcome in rest):
        return Diagnosis(Cause.SMALL_N_ONLY, str(solved[-1].case.n))
    return None


class _Experiments:
    def __init__(self, program: Program, exercise: Exercise, headline: Outcome, evidence: list[Outcome]) -> None:
        self._program = program
        self._exercise = exercise
        self._headline = headline
        self._nothing_solved = not any(outcome.solved and outcome.case.n > 1 for outcome in evidence)
        self._limits_met = 0
        # The headline goes first: it is the quickest way to be rid of a change that is no help.
        self._cases: list[Case] = list(dict.fromkeys([headline.case, *exercise.samples]))

    def diagnosis(self) -> Diagnosis | None:
        if len(self._cases) < 3:
            return None
        for call in self._other_calls():
            if self._passes(Variation(call=call)):
                return Diagnosis(Cause.PARAMETER_ORDER, call.spelt(self._exercise.stacks))
        for number, (cause, line) in enumerate(self._program.edits()[:_MOST_REPAIRS]):
            is_fitting = cause is not Cause.BASE_CASE_SKIPS_DISK or self._headline.finished
            if self._limits_met <= _MOST_LIMITS and is_fitting and self._passes(Variation(edit=number)):
                return Diagnosis(cause, line=line)
        return None

    def _other_calls(self) -> Iterator[Call]:
        exercise = self._exercise
        call = exercise.call
        as_asked = f"{call.function}({self._headline.ending.parameters})" == exercise.signature
        if self._nothing_solved and not as_asked and len(call.arguments) <= _MOST_ARGUMENTS:
            for order in permutations(call.arguments):
                if order != call.arguments and self._limits_met <= _MOST_LIMITS:
                    yield Call(call.function, order)

    def _passes(self, variation: Variation) -> bool:
        for case in self._cases:
            outcome = judged(case, partial(self._program.try_variation, variation=variation))
            self._limits_met += outcome.code in LIMITS
            if not outcome.solved:
                return False
        return True
