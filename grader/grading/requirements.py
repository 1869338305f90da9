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
    """Each function is judged at the largest size; or at the next, since odd and even n may take different paths."""
    sizes = sorted({outcome.case.n for outcome, _ in watched}, reverse=True)
    judged_sizes = [n for n in sizes[:2] if n >= _SMALLEST_TELLING_SIZE]
    size_judged_at: dict[Place, int] = {}
    for n in judged_sizes:
        for outcome, record in watched:
            for recursion in record.recursions if outcome.case.n == n else ():
                if size_judged_at.setdefault(recursion.function, n) != n:
                    continue
                if _finds_the_moves(recursion, outcome.moves, watched) and _grows(recursion, n, watched):
                    return False
    return bool(judged_sizes)


def _finds_the_moves(recursion: Recursion, moves: int, watched: Watched) -> bool:
    """It makes them; or it branches, and is told of the pegs; or its work keeps up with them as n grows."""
    is_branching = recursion.calls >= recursion.depth
    if recursion.operations or (is_branching and recursion.arguments >= 3):
        return True
    fewer_moves, smaller = _with_half_the_moves(recursion, moves, watched)
    enough = max((moves - fewer_moves) // 2, 1)
    is_gathering = recursion.gathered - smaller.gathered >= enough
    is_asked_for_each_move = recursion.arguments >= 2 and recursion.descents - smaller.descents >= enough
    return is_gathering or is_asked_for_each_move


def _with_half_the_moves(recursion: Recursion, moves: int, watched: Watched) -> tuple[int, Recursion]:
    """The same function in the longest case of at most half as many moves, with that case's moves."""
    found = [
        (outcome.moves, each)
        for outcome, record in watched
        for each in record.recursions
        if each.function == recursion.function and outcome.moves <= moves // 2
    ]
    return max(found, default=(0, recursion._replace(descents=0, gathered=0)))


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
