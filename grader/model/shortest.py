"""How far a position is from the goal."""

from collections.abc import Iterator
from math import inf

from grader.model.puzzle import Position, Puzzle


class TooLarge(Exception):
    """The search met more positions than it was allowed."""


def distance(puzzle: Puzzle, position: Position, most_positions: int) -> float:
    """The fewest moves from `position` to the goal: infinity if there is no way."""
    towers = [index for index, stack in enumerate(puzzle.goal) if stack]
    if puzzle.ordered and len(puzzle.goal) == 3 and len(towers) == 1:
        return _three_stack_distance(puzzle, position, towers[0])
    return searched_distance(puzzle, position, most_positions)


def searched_distance(puzzle: Puzzle, position: Position, most_positions: int) -> float:
    """The same by breadth-first search alone, which assumes nothing about the puzzle."""
    seen = {position}
    frontier = [position]
    moves = 0
    while frontier:
        if puzzle.goal in seen:
            return moves
        reached = []
        for current in frontier:
            for following in _next_positions(puzzle, current):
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
