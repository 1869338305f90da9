"""How far a position is from the goal."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf
from typing import Any

from grader.core.puzzle import Position, Puzzle

SHORT_SEARCH = 20_000
"""How many positions may be searched while a submission waits."""

_Holding = tuple[Position, tuple[tuple[int, int], ...]]
"""A position, and each item in hand with the stack that it came from."""


class TooLarge(Exception):
    """The search met more positions than it was allowed."""


def distance(puzzle: Puzzle, position: Position, most_positions: int) -> float:
    """The fewest moves from `position` to the goal: infinity if there is no way."""
    towers = [index for goal in puzzle.goals for index, stack in enumerate(goal) if stack]
    if puzzle.ordered and len(position) == 3 and len(towers) == len(puzzle.goals) and not puzzle.hand:
        return min(_three_stack_distance(puzzle, position, tower) for tower in towers)
    return searched_distance(puzzle, position, most_positions)


@lru_cache(maxsize=512)
def fewest_moves(puzzle: Puzzle) -> int | None:
    """The true optimum, or None if a short search cannot tell."""
    try:
        return int(distance(puzzle, puzzle.start, SHORT_SEARCH))
    except TooLarge:
        return None


def searched_distance(puzzle: Puzzle, position: Position, most_positions: int) -> float:
    """The same by breadth-first search alone, which assumes nothing about the puzzle."""
    seen: set[Any] = {(position, ()) if puzzle.hand else position}
    goals = [(goal, ()) for goal in puzzle.goals] if puzzle.hand else puzzle.goals
    following_of: Any = _next_with_hand if puzzle.hand else _next_positions
    frontier = list(seen)
    moves = 0
    while frontier:
        if not seen.isdisjoint(goals):
            return moves
        reached = []
        for current in frontier:
            for following in following_of(puzzle, current):
                if following not in seen:
                    seen.add(following)
                    reached.append(following)
            if len(seen) > most_positions:
                raise TooLarge
        frontier = reached
        moves += 1
    return inf


def _next_positions(puzzle: Puzzle, position: Position) -> Iterator[Position]:
    for source, target in puzzle.routes:
        giver, taker = position[source], position[target]
        if giver and not (puzzle.ordered and taker and taker[-1] < giver[-1]):
            stacks = list(position)
            stacks[source], stacks[target] = giver[:-1], taker + giver[-1:]
            yield tuple(stacks)


def _next_with_hand(puzzle: Puzzle, state: _Holding) -> Iterator[_Holding]:
    """Lifting is free, and each push is a move."""
    position, held = state
    for place, (item, source) in enumerate(held):
        for target, taker in enumerate(position):
            is_allowed = source == target or (source, target) in puzzle.routes
            if is_allowed and not (puzzle.ordered and taker and taker[-1] < item):
                yield (*position[:target], (*taker, item), *position[target + 1 :]), held[:place] + held[place + 1 :]
    for source, giver in enumerate(position if len(held) <= puzzle.hand else ()):
        if giver:
            lifted = (*position[:source], giver[:-1], *position[source + 1 :])
            yield from _next_with_hand(puzzle, (lifted, tuple(sorted((*held, (giver[-1], source))))))


def _three_stack_distance(puzzle: Puzzle, position: Position, target: int) -> float:
    """Works up from the smallest item, keeping two costs for the items so far.

    One is that of gathering them on each stack, the other that of moving them as a tower between any two stacks.
    """
    places = {item: index for index, stack in enumerate(position) for item in stack}
    gather: list[float] = [0, 0, 0]
    towers = [gather] * 3
    for item in range(1, puzzle.size + 1):
        gather = [_with_next_item(puzzle.routes, places[item], stack, gather, towers) for stack in range(3)]
        towers = [[_with_next_item(puzzle.routes, a, b, towers[a], towers) for b in range(3)] for a in range(3)]
    return gather[target]


def _with_next_item(
    routes: frozenset[tuple[int, int]], place: int, target: int, gather: list[float], towers: list[list[float]]
) -> float:
    """The next larger item stays, goes straight, or goes by the third stack; the smaller ones keep out of its way."""
    if place == target:
        return gather[target]
    third = 3 - place - target
    straight = gather[third] + 1 + towers[third][target] if (place, target) in routes else inf
    if (place, third) in routes and (third, target) in routes:
        return min(straight, gather[target] + 2 + towers[target][place] + towers[place][target])
    return straight
