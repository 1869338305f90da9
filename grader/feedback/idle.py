"""The lines that make a move, and for each that never ran, what kept it from running."""

from typing import NamedTuple

from grader.core.program import Place
from grader.core.words import Word
from grader.languages.inspector import Outline, StatementKind

_MOST_MOVES = 200


class Blocker(Word):
    CONDITION = "condition"
    LEAVES = "leaves"
    NOT_CALLED = "not-called"
    STOPS = "stops"


class MoveLine(NamedTuple):
    place: Place
    blocker: Blocker | None = None
    """None if it ran."""
    blockers_line: int = 0


def move_lines(outline: Outline, ran: frozenset[int]) -> list[MoveLine]:
    """Of those that are in a function."""
    moves = [
        number
        for number, statement in enumerate(outline.statements)
        if statement.kind is StatementKind.MOVE and outline.functions[statement.function].name
    ]
    lines = []
    for number in moves[:_MOST_MOVES]:
        place = outline.statements[number].place
        lines.append(MoveLine(place) if number in ran else MoveLine(place, *_blocker(outline, ran, number)))
    return lines


def _blocker(outline: Outline, ran: frozenset[int], number: int) -> tuple[Blocker, int]:
    statements = outline.statements
    function = outline.functions[statements[number].function]
    while True:
        statement = statements[number]
        earlier = [each for each in range(number) if each in ran and statements[each].block == statement.block]
        if earlier:
            return _stopped_by(outline, ran, earlier[-1])
        if statement.guard < 0:
            break
        if statement.guard in ran:
            return Blocker.CONDITION, statements[statement.guard].place.line
        number = statement.guard
    # If a call to it is written, the mistake is in whatever kept that call from running.
    is_mentioned = any(function.name in each.mentions for each in outline.functions if each is not function)
    return Blocker.STOPS if is_mentioned else Blocker.NOT_CALLED, function.place.line


def _stopped_by(outline: Outline, ran: frozenset[int], last: int) -> tuple[Blocker, int]:
    """The last statement of its block that ran either left the block, or never finished."""
    within = {last}
    for number in range(last, len(outline.statements)):
        statement = outline.statements[number]
        if number == last or statement.guard in within:
            within.add(number)
            if statement.kind is StatementKind.LEAVE and number in ran:
                return Blocker.LEAVES, statement.place.line
    return Blocker.STOPS, outline.statements[last].place.line
