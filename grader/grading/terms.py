"""What holds for a whole submission: its credit for a misplaced tower, and the requirements that it misses."""

from functools import partial

from grader.core.ending import Miss
from grader.core.outcome import Outcome, judged
from grader.core.program import Program
from grader.core.protocol import Cause, Requirement
from grader.core.score import Terms
from grader.exercise.model import Exercise

# One odd and one even, since code may take another path for each. They are the same whichever sizes are graded.
_INSPECTED_SIZES = (5, 4)


def missed_requirements(program: Program, exercise: Exercise, outcomes: list[Outcome]) -> list[Miss]:
    if not (exercise.requires and any(outcome.finished for outcome in outcomes)):
        return []
    cases = list(filter(None, map(exercise.usual_case, _INSPECTED_SIZES))) or [exercise.demonstration]
    inspections = [found for case in cases if (found := program.inspect(case)) is not None]
    misses = {miss.requirement: miss for found in inspections for miss in found}
    if not all(Requirement.RECURSION in (miss.requirement for miss in found) for found in inspections):
        misses.pop(Requirement.RECURSION, None)
    return [misses[name] for name in exercise.requires if name in misses]


def terms(program: Program, exercise: Exercise, outcomes: list[Outcome], missed: list[Miss]) -> Terms:
    penalty = min(100, sum(exercise.requires[miss.requirement] for miss in missed))
    if not (exercise.credit and any(outcome.tower_elsewhere is not None for outcome in outcomes)):
        return Terms(0, penalty)
    # The small sizes count whether or not they are graded, so that one case alone earns the same.
    graded = {outcome.case for outcome in outcomes}
    others = (judged(case, partial(program.run, briefly=True)) for case in exercise.samples if case not in graded)
    is_parity = any(each.solved and each.case.n for each in outcomes) or any(each.solved for each in others)
    return Terms(exercise.credit.get(Cause.PARITY if is_parity else Cause.SWAPPED_DESTINATION, 0), penalty)
