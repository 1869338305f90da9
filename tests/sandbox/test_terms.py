"""Requirements, credit for a misplaced tower, and items in hand."""

from itertools import permutations

import pytest
from fake_program import FakeProgram, tower
from helpers import CORRECT, HANOI, WRONG, correct_after, graded, variant, with_body
from hypothesis import given
from hypothesis import strategies as st

from grader.core import shortest, trace
from grader.core.hand import HandJudge
from grader.core.puzzle import Puzzle
from grader.core.words import Requirement

LOOP = (HANOI / "passed/iterative.py").read_text()
PLAY = "def solve(n, *s):\n    for a, b in {}:\n        s[b].push(s[a].pop())\n"
LOGGED = "def logged(f):\n    def wrapper(*a): return f(*a)\n    return wrapper\n"


def looping(first, top=""):
    return LOOP.replace("def solve", "def loop") + f"\ndef solve(n, *s):\n    {first}\n    loop(n, *s)\n{top}"


@pytest.mark.parametrize(
    ("source", "missed"),
    [
        (CORRECT, "no-recursion"),
        (WRONG, "no-recursion"),
        (
            CORRECT
            + "import sys\nsys.setrecursionlimit(999)\nfor n in range(2): print(n)\ndef demo(): [1 for _ in ()]",
            "no-recursion",
        ),
        (
            "from tracked_stack import Stack\nimport typing\n"
            + CORRECT.replace("src, buf, dest):", "src: typing.Any, buf, dest):"),
            "no-recursion",
        ),
        ("from functools import cache\n@cache\n" + CORRECT, "no-recursion no-imports"),
        ("from math import *\n" + correct_after("floor(n)"), "no-recursion no-imports"),
        (correct_after("if n > 8:\n    import os\n    while False: pass"), "no-recursion no-loops no-imports"),
        (correct_after("assert T[n]", "T = [1 for _ in range(99)]"), "no-recursion no-loops"),
        (LOOP, "recursion no-loops"),
        (LOGGED + looping("pass", "solve, loop = logged(solve), logged(loop)"), "recursion no-loops"),
        (
            looping("fib(n)", "def fib(k): return k if k < 2 else fib(k - 1) + fib(k - 2)"),
            "recursion no-recursion no-loops",
        ),
        (looping("down(n)", "def down(k): return [k] + down(k - 1) if k else []"), "recursion no-recursion no-loops"),
        (looping("n and solve(0, *s)").replace("    loop(n", "    n and loop(n"), "recursion no-recursion no-loops"),
        (
            "def g(n, a, b, c):\n    if n:\n        yield from g(n - 1, a, c, b)\n        yield a, c\n"
            "        yield from g(n - 1, b, a, c)\n" + PLAY.format("list(g(n, 0, 1, 2))"),
            "no-recursion no-loops",
        ),
        (
            "out = []\ndef g(n, a, b, c):\n    if n:\n        g(n - 1, a, c, b)\n        out.append((a, c))\n"
            "        g(n - 1, b, a, c)\n" + PLAY.format("g(n, 0, 1, 2) or out"),
            "no-recursion no-loops",
        ),
    ],
    ids=range(15),
)
def test_requirements_are_judged_on_the_code_that_the_call_uses(tmp_path, source, missed):
    costs = {"recursion": 1, "no-recursion": 2, "no-loops": 4, "no-imports": 8}
    report = graded(source, variant(tmp_path, f"sizes: 1\nrequires: {costs}"))
    assert round(100 - 10 * report.score) == sum(map(costs.get, missed.split()))
    assert [(finding.code, bool(finding.line)) for finding in report.findings] == [
        ("requirement", name != "recursion") for name in missed.split()
    ]


def test_penalties_add_up_to_everything_and_no_more(tmp_path):
    program = FakeProgram(tower)
    program.missed = tuple(Miss(name, ()) for name in Requirement)
    assert program.graded(variant(tmp_path, "requires: {no-loops: 70, no-imports: 70}")).score == 0
    report = program.graded(variant(tmp_path, "requires: {no-loops: 0}"))
    assert (report.status, report.headline.severity) == ("passed", "warning")


@pytest.mark.parametrize(
    ("play", "scores"),
    [
        (lambda n: tower(n, 0, 2, 1), [8, 8]),
        (lambda n: [(1, 0, 1), (1, 1, 0), *tower(n, 0, 2, 1)], [5.6, 5.6]),
        (lambda n: tower(n) if n % 2 else tower(n, 0, 2, 1), [5, 5]),
        (lambda n: [(1, 0, 1), (1, 1, 0)], [0, 0]),
        (lambda n: tower(n - 1, 0, 2, 1), [0, 0]),
    ],
)
def test_credit_is_a_share_of_what_the_tower_would_have_earned_there(tmp_path, play, scores):
    crediting = variant(tmp_path, "sizes: 2,6\ncredit: {swapped-destination: 80, parity: 50}")
    assert [case.score for case in FakeProgram(play).graded(crediting).cases] == scores


def test_no_disks_need_no_moves_and_the_report_says_so(tmp_path, cli):
    assert graded(with_body("pass"), variant(tmp_path, "sizes: 0\noptimum: [1]")).status == "passed"
    shown = cli("check", HANOI / "passed/base_case_one.py", "--sizes", "0-1").out
    assert "--sizes 0" in shown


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
