"""Items in hand."""

from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core import shortest, trace
from grader.core.hand import HandJudge
from grader.core.puzzle import Puzzle


def judged(puzzle, operations):
    judge = HandJudge(puzzle)
    judge.feed(operations)
    judge.finish()
    return judge.violation.code if judge.violation else judge.moves


def pile(hand, ordered=False):
    return Puzzle(((3, 2, 1), (), ()), (((), (), (3, 2, 1)),), ordered, frozenset(permutations(range(3), 2)), hand)


@pytest.mark.parametrize(
    ("hand", "steps", "verdict"),
    [
        (1, "0 0 0 0+3 0+2 0+1", 0),
        (1, "0 0 2+2 2+1", 2),
        (1, "0 0 2+2 0+1", 2),
        (1, "0 0 0+1 0+2", 2),
        (1, "0 0 0 2+3 2+2 2+1", "one-at-a-time"),
        (2, "0 0 0 2+3 2+2 2+1", 3),
        (1, "0 2+2 0 2+1", 2),
        (1, "2+1 2", 0),
        (1, "2+3 2+2 2+1 0 0 0", "one-at-a-time"),
        (1, "2+2 0 1+1 0", "one-at-a-time"),
        (1, "0 0 2+2", "dropped-item"),
        (1, "2+1", "duplicated-item"),
    ],
)
def test_each_push_is_a_move_unless_it_only_puts_back(hand, steps, verdict):
    pairs = (list(map(int, step.split("+"))) for step in steps.split())
    assert judged(pile(hand), "".join(trace.push(*pair) if pair[1:] else trace.pop(*pair) for pair in pairs)) == verdict


@given(st.data(), st.integers(1, 2), st.booleans())
def test_no_accepted_trace_beats_the_search(data, hand, ordered):
    puzzle, stacks, held, operations = pile(hand, ordered), [[3, 2, 1], [], []], [], ""
    steps = data.draw(st.lists(st.tuples(st.booleans(), st.integers(0, 2)), max_size=14))
    for is_pop, stack in [*steps, *[(False, 2)] * 3]:
        if is_pop and stacks[stack]:
            held.append(stacks[stack].pop())
            operations += trace.pop(stack)
        elif held:
            stacks[stack].append(held.pop(data.draw(st.integers(0, len(held) - 1))))
            operations += trace.push(stack, stacks[stack][-1])
    if isinstance(moves := judged(puzzle, operations), int):
        assert shortest.distance(puzzle._replace(goals=(tuple(map(tuple, stacks)),)), puzzle.start, 10_000) <= moves


def test_the_search_knows_what_a_hand_saves():
    assert [shortest.distance(pile(hand, True), pile(0).start, 10_000) for hand in (0, 1, 2)] == [7, 4, 3]
