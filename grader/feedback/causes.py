"""Names the cause of the headline, where there is evidence for one.

The evidence is of three kinds: what the guest saw as the case ended, a pattern across sizes, and an experiment, in
which one small change to the call or the code makes every small case pass.
"""

import re
from collections.abc import Iterator
from functools import partial
from itertools import permutations, takewhile
from typing import NamedTuple

from grader.exercise.calls import Call
from grader.exercise.model import Case, Exercise
from grader.judging.outcome import LIMITS, LOAD_FAILURES, Outcome, judged
from grader.languages.program import Program, Variation
from grader.model import trace
from grader.model.protocol import Cause, Way
from grader.model.report import Code

_DESTINATION = re.compile(r"(?i:dest|dst|target|goal)|to(?![a-z])")
_OTHER_WAYS = {Way.STACKS: Cause.USES_STACKS, Way.PRINTING: Cause.PRINTS_ONLY, Way.RETURNING: Cause.RETURNS_MOVES}
_MOST_REPAIRS = 60
_MOST_ARGUMENTS = 5
_MOST_LIMITS = 6  # Experiments that never end, before the rest are given up.


class Diagnosis(NamedTuple):
    cause: Cause
    subject: str = ""
    line: int | None = None
    are_moves_right: bool | None = None
    """For moves that are given in another way than is asked."""


def diagnose(program: Program, exercise: Exercise, headline: Outcome, outcomes: list[Outcome]) -> Diagnosis | None:
    ending = headline.ending
    if ending.cause and ending.code and ending.code is headline.code:
        return Diagnosis(ending.cause, ending.subject)
    if not ending.has_read:
        return Diagnosis(Cause.IGNORES_INPUT)
    if _refills(headline):
        return Diagnosis(Cause.REFILLS_SOURCE)
    if (stack := headline.tower_elsewhere) is not None and _is_named_as_goal(exercise, headline, stack):
        return Diagnosis(Cause.SWAPPED_DESTINATION, exercise.labels[stack])
    if headline.solved or headline.code in (*LOAD_FAILURES, Code.MEMORY_LIMIT, Code.TIME_LIMIT, Code.ABORTED):
        return None
    graded = {outcome.case for outcome in outcomes}
    samples = [
        judged(case, partial(program.try_variation, variation=Variation()))
        for case in exercise.samples
        if case not in graded
    ]
    evidence = sorted((each for each in outcomes + samples if each.case.n), key=lambda outcome: outcome.case.n)
    return (
        _wrong_tower(exercise, evidence)
        or _Experiments(program, exercise, headline, evidence).diagnosis()
        or _another_way(program, exercise, evidence)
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
    elsewhere = [outcome.tower_elsewhere for outcome in evidence]
    if len(set(elsewhere)) == 1 and elsewhere[0] is not None:
        return Diagnosis(Cause.SWAPPED_DESTINATION, exercise.labels[elsewhere[0]])
    for remainder, name in enumerate(("even", "odd")):
        pairs = zip(evidence, elsewhere, strict=True)
        if all(each.solved if each.case.n % 2 == remainder else stack is not None for each, stack in pairs):
            return Diagnosis(Cause.PARITY, name)
    return None


def _is_named_as_goal(exercise: Exercise, outcome: Outcome, stack: int) -> bool:
    """Whether the student's own name for this stack says that they took it for the destination."""
    call = exercise.task.call
    names = dict(zip(call.arguments if call else (), outcome.ending.parameters.split(", "), strict=False))
    label = exercise.labels[stack]
    name = names.get(exercise.stacks[stack]) or names.get(repr(label)) or names.get(label, "")
    goals = [exercise.stacks[index] for goal in outcome.case.puzzle.goals for index, items in enumerate(goal) if items]
    return name != exercise.stacks[stack] and (name in goals or bool(_DESTINATION.match(name)))


def _another_way(program: Program, exercise: Exercise, evidence: list[Outcome]) -> Diagnosis | None:
    """The code gave no move in the way that is asked for. Does it give them in another?"""
    sized = [outcome for outcome in evidence if outcome.case.n]
    if any(outcome.trace or outcome.code not in (Code.NO_MOVES, Code.WRONG_ANSWER) for outcome in sized):
        return None
    task = exercise.task
    has_stacks = bool(task.call and task.call.stacks)
    for way in (Way.STACKS, Way.RETURNING, Way.PRINTING)[task.answer.by is Way.STACKS or not has_stacks :]:
        variation = partial(program.try_variation, variation=Variation(by=way))
        tried = [judged(case._replace(wants_total=False), variation) for case in exercise.samples]
        # A banner that names the stacks is no answer: an answer grows with n.
        if len({len(outcome.trace) for outcome in tried}) > 1 or any(outcome.violation for outcome in tried[1:]):
            cause = Cause.OTHER_WORDING if way is task.answer.by else _OTHER_WAYS[way]
            if cause is not Cause.OTHER_WORDING or task.answer.pattern:
                return Diagnosis(cause, are_moves_right=all(outcome.solved for outcome in tried))
    causes = {outcome.ending.cause for outcome in sized}
    prints_more = len({outcome.ending.output.tail.count("\n") for outcome in sized}) > 1
    if len(causes) == 1 and (guess := causes.pop()) and (guess is not Cause.PRINTS_ONLY or prints_more):
        return Diagnosis(guess)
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
                return Diagnosis(Cause.PARAMETER_ORDER, str(call))
        for number, (cause, line) in enumerate(self._program.edits()[:_MOST_REPAIRS]):
            is_fitting = cause is not Cause.BASE_CASE_SKIPS_DISK or self._headline.finished
            if self._limits_met <= _MOST_LIMITS and is_fitting and self._passes(Variation(edit=number)):
                return Diagnosis(cause, line=line)
        return None

    def _other_calls(self) -> Iterator[Call]:
        call = self._exercise.task.call
        if call and self._nothing_solved and len(call.arguments) <= _MOST_ARGUMENTS:
            is_as_asked = ", ".join(call.arguments) == self._headline.ending.parameters
            for order in list(permutations(range(len(call.arguments))))[1:] * (not is_as_asked):
                if self._limits_met <= _MOST_LIMITS:
                    yield call.reordered(order)

    def _passes(self, variation: Variation) -> bool:
        for case in self._cases:
            outcome = judged(case, partial(self._program.try_variation, variation=variation))
            self._limits_met += outcome.code in LIMITS
            if not outcome.solved:
                return False
        return True
