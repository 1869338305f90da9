"""The judge against a naive model that knows only whole moves, or only snapshots."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core import shortest, trace
from grader.core.judge import Judge
from grader.core.puzzle import Puzzle
from grader.core.words import Code


@st.composite
def puzzles(draw, stacks=(3, 4), ordered=None):
    count, size = draw(st.sampled_from(stacks)), draw(st.integers(1, 5))
    places = [draw(st.integers(0, count - 1)) for _ in range(size)]
    start = tuple(tuple(item for item in range(size, 0, -1) if places[item - 1] == s) for s in range(count))
    goal = ((),) * (count - 1) + (tuple(range(size, 0, -1)),)
    every_route = sorted(permutations(range(count), 2))
    routes = draw(st.just(every_route) | st.lists(st.sampled_from(every_route), min_size=1))
    return Puzzle(start, (goal,), draw(st.booleans()) if ordered is None else ordered, frozenset(routes))


def fault_of(puzzle, stacks, source, target):
    if not stacks[source]:
        return Code.EMPTY_POP
    if puzzle.ordered and stacks[target] and stacks[target][-1] < stacks[source][-1]:
        return Code.LARGER_ON_SMALLER
    return None if (source, target) in puzzle.routes else Code.MOVE_NOT_ALLOWED


def idioms(stacks, source, target):
    """Each accepted way to write one move."""
    if not stacks[source]:
        return [trace.pop(source)]
    item = stacks[source][-1]
    take, put = trace.pop(source), trace.push(target, item)
    ways = [take + put, put + take, take + trace.push(source, item) + take + put]
    if stacks[target]:
        ways.append(take + trace.pop(target) + trace.push(target, stacks[target][-1]) + put)
    if len(stacks[source]) > 1:
        ways.append(take + take + trace.push(source, stacks[source][-2]) + put)
    return ways


def play(data, puzzle, stacks, *, legal):
    """One move of the kind asked for, if there is one."""
    pairs = [pair for pair in permutations(range(len(stacks)), 2) if bool(fault_of(puzzle, stacks, *pair)) != legal]
    if not pairs:
        return "", None
    source, target = data.draw(st.sampled_from(pairs))
    operations, fault = (
        data.draw(st.sampled_from(idioms(stacks, source, target))),
        fault_of(puzzle, stacks, source, target),
    )
    if legal:
        stacks[target].append(stacks[source].pop())
    return operations, fault


def judged(data, puzzle, operations):
    judge = Judge(puzzle)
    piece = data.draw(st.sampled_from([1, 2, 3, 7, 1000]))
    for start in range(0, len(operations), piece):
        judge.feed(operations[start : start + piece])
    judge.finish()
    return judge


def legal_game(data, puzzle):
    stacks = [list(stack) for stack in puzzle.start]
    moves = [play(data, puzzle, stacks, legal=True)[0] for _ in range(data.draw(st.integers(0, 25)))]
    return stacks, list(filter(None, moves))


@given(st.data(), puzzles())
def test_legal_moves_in_any_idiom_are_accepted_and_counted(data, puzzle):
    stacks, moves = legal_game(data, puzzle)
    operations = "".join(moves)
    judge = judged(data, puzzle, operations)
    assert (judge.violation, judge.moves, judge.position) == (None, len(moves), tuple(map(tuple, stacks)))
    assert 2 * judge.pushes == len(operations)


@given(st.data(), puzzles())
def test_one_illegal_move_is_rejected_at_that_move(data, puzzle):
    stacks, moves = legal_game(data, puzzle)
    bad, fault = play(data, puzzle, stacks, legal=False)
    after = play(data, puzzle, stacks, legal=True)[0]
    violation = judged(data, puzzle, "".join(moves) + bad + after).violation
    assert (violation and (violation.code, violation.move)) == (fault and (fault, len(moves) + 1))


def naive_moves(puzzle, operations):
    """The number of moves, by comparing snapshots; None if any rule is broken."""
    stacks = [list(stack) for stack in puzzle.start]
    settled, moves, is_settled = puzzle.start, 0, True
    for stack, item in map(trace.decode, operations):
        if item is None and stacks[stack]:
            stacks[stack].pop()
        elif item and not (puzzle.ordered and stacks[stack] and stacks[stack][-1] < item):
            stacks[stack].append(item)
        else:
            return None
        now = tuple(map(tuple, stacks))
        is_settled = sorted(sum(now, ())) == list(range(1, puzzle.size + 1))
        if is_settled and now != settled:
            if now not in shortest._next_positions(puzzle, settled):
                return None
            settled, moves = now, moves + 1
    return moves if is_settled else None


@given(st.data(), puzzles())
def test_a_tampered_trace_is_judged_as_the_model_judges_it(data, puzzle):
    operations = list("".join(legal_game(data, puzzle)[1]))
    for _ in range(data.draw(st.integers(1, 2))):
        place = data.draw(st.integers(0, len(operations)))
        if data.draw(st.booleans()):
            operations[place : place + 2] = operations[place : place + 2][::-1]
        else:
            operations.insert(place, data.draw(st.sampled_from(sorted(trace.alphabet(len(puzzle.start), puzzle.size)))))
    judge = judged(data, puzzle, "".join(operations))
    assert (None if judge.violation else judge.moves) == naive_moves(puzzle, operations)


@pytest.mark.parametrize(
    ("operations", "code", "blamed"),
    [
        (trace.push(2, 1) + trace.pop(2) + trace.push(1, 1), Code.DUPLICATED_ITEM, 2),
        (trace.pop(0) + trace.push(1, 1) + trace.push(2, 2), Code.DUPLICATED_ITEM, 2),
        (trace.push(0, 1) + trace.pop(0) + trace.pop(0), Code.DROPPED_ITEM, 2),
        (trace.pop(0) * 2 + trace.push(0, 1) + trace.push(1, 2), Code.ONE_AT_A_TIME, 3),
    ],
)
def test_the_operation_to_blame(operations, code, blamed):
    judge = Judge(Puzzle(((2, 1), (), ()), (((), (), (2, 1)),), False, frozenset(permutations(range(3), 2))))
    judge.feed(operations)
    judge.finish()
    assert (judge.violation.code, judge.violation.operation) == (code, blamed)


def test_the_largest_item_may_go_on_an_empty_stack():
    tower = tuple(range(1, trace.MAX_ITEMS + 1))
    judge = Judge(Puzzle((tower, ()), (((), tower),), True, frozenset({(0, 1)})))
    assert judge.feed(trace.pop(0) + trace.push(1, trace.MAX_ITEMS))


def test_carrying_a_pile_is_not_a_move():
    judge = Judge(Puzzle(((2, 1), (), ()), (((), (), (2, 1)),), True, frozenset({(0, 2)})))
    assert not judge.feed(trace.pop(0) * 2 + trace.push(2, 2) + trace.push(2, 1))
    assert judge.violation.code is Code.ONE_AT_A_TIME


@given(puzzles(stacks=(3,), ordered=True))
def test_the_three_stack_formula_agrees_with_search(puzzle):
    assert shortest.distance(puzzle, puzzle.start, 0) == shortest.searched_distance(puzzle, puzzle.start, 1000)
