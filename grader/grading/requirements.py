"""Judges an exercise's `requires`, by one rule for every language. docs/exercise-format.md states it."""

from collections.abc import Callable, Sequence

from grader.common.errors import GraderError
from grader.core.outcome import LIMITS, Outcome
from grader.core.program import Place
from grader.core.puzzle import Rubric
from grader.core.words import Requirement
from grader.languages.inspector import Focus, Inspector, Record, Recursion, Watch

_MOST_MOVES = 5000
_SMALLEST_TELLING_SIZE = 3
_PEG_ARGUMENTS = 3  # A size and two pegs.

Watched = list[tuple[Outcome, Record]]


def missed(
    rubric: Rubric, outcomes: Sequence[Outcome], inspector_of: Callable[[Outcome], Inspector]
) -> dict[Requirement, Place | None]:
    """Each that is missed, with the line that shows it if a visible case has one."""
    cases = [each for each in outcomes if 0 < each.moves <= _MOST_MOVES and each.code not in LIMITS]
    records = ((each, inspector_of(each).watch(each.case, Watch(Focus.REQUIREMENTS))) for each in cases)
    watched = [(outcome, record) for outcome, record in records if record]
    if cases and not watched:
        raise GraderError("the code could not be followed, so it is not known whether it meets the requirements")

    found: dict[Requirement, Place | None] = {}
    if _lacks_recursion(watched):
        found[Requirement.RECURSION] = None
    for outcome, record in watched:
        places = {
            Requirement.NO_RECURSION: next((each.place for each in record.recursions if each.calls), None),
            Requirement.NO_LOOPS: record.loop,
            Requirement.NO_IMPORTS: record.library,
        }
        for requirement, place in places.items():
            if place:
                found.setdefault(requirement, None if outcome.case.hidden else place)
    return {requirement: found[requirement] for requirement in rubric.requires if requirement in found}


def _lacks_recursion(watched: Watched) -> bool:
    """It is judged on the two largest sizes, since code may take one path for odd n and another for even."""
    sizes = sorted({outcome.case.n for outcome, _ in watched})
    if not sizes or sizes[-1] < _SMALLEST_TELLING_SIZE:
        return False
    judged_sizes = [n for n in sizes[-2:] if n >= _SMALLEST_TELLING_SIZE]
    return not any(
        _finds_the_moves(recursion, outcome.moves) and _grows(recursion, outcome.case.n, watched)
        for outcome, record in watched
        if outcome.case.n in judged_sizes
        for recursion in record.recursions
    )


def _finds_the_moves(recursion: Recursion, moves: int) -> bool:
    """It makes them, or gathers them, or is told of the pegs for most of them. A count or a power does not."""
    enough = max(moves // 2, 1)
    is_told_of_the_pegs = recursion.arguments >= _PEG_ARGUMENTS and recursion.calls >= enough
    return recursion.operations > 0 or recursion.gathered >= enough or is_told_of_the_pegs


def _grows(recursion: Recursion, n: int, watched: Watched) -> bool:
    """Whether its depth grows with n."""
    if recursion.depth >= n - 1:
        return True
    if recursion.depth <= 2 and n >= 5:
        return False
    at_half_the_size = (
        each.depth
        for outcome, record in watched
        if outcome.case.n <= n // 2
        for each in record.recursions
        if each.function == recursion.function
    )
    return recursion.depth > max(at_half_the_size, default=0)
