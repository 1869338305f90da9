"""How much work a case may do, and that nothing else decides its score."""

import random
from dataclasses import replace

import pytest
from helpers import CORRECT, EXAMPLES, LONG, correct_after, exercise, graded, variant, with_body

ADJACENT = (EXAMPLES / "hanoi-adjacent/passed/recursive.py").read_text()
DRAWING = (
    "\nimport tracked_stack as t\npush = t.Stack.push\nt.Stack.push = lambda s, x: (push(s, x), sum(range(120)))\n"
)


@pytest.mark.parametrize(("source", "rules", "score"), [(ADJACENT, "hanoi-adjacent", 10), (LONG, "hanoi", 7)], ids="ab")
def test_drawing_costs_no_marks_however_many_moves_there_are(tmp_path, source, rules, score):
    limited = replace(exercise(rules, sizes="8"), limits=exercise().limits._replace(fuel=10**8, fuel_per_move=0))
    assert graded(source + DRAWING, limited).score == score
    assert graded(with_body("sum(range(120 * 6560))"), limited).headline.code == "step-limit"


def test_the_replay_has_the_fuel_that_the_marked_run_had(tmp_path):
    limited = variant(tmp_path, "sizes: 10\nlimits: {fuel: 300000000, fuel_per_move: 0}")
    (replay,) = graded(CORRECT + DRAWING.replace("120", "500"), limited, replay_steps=9000).replays
    assert (len(replay.steps), replay.steps[-1].line) == (2046, 10)


LEAVING = [
    "import math\nmath.count = vars(math).get('count', 0) + 1\ncount = math.count",
    "import sys\nsys.path.append(1)\ncount = len(sys.path)",
    "import sys\nsetattr(sys, 'count', getattr(sys, 'count', 0) + 1)\ncount = sys.count",
    "import logging\nlog = logging.getLogger()\nlog.addHandler(logging.NullHandler())\ncount = len(log.handlers)",
    "kind = type(src)\ntry: kind.uses += 1\nexcept AttributeError: kind.uses = 1\ncount = kind.uses",
    "__builtins__['uses'] = count = __builtins__.get('uses', 0) + 1",
    "import os\nos.environ['A'] = os.getenv('A', '') + 'a'\ncount = len(os.getenv('A'))",
    "import sys\nsys.warnoptions.append(1)\ncount = len(sys.warnoptions)",
    "import re\nre._cache[len(re._cache), 0] = 0\ncount = sum(key[1] == 0 for key in re._cache)",
    "import copy\ncopy.dispatch_table[len(copy.dispatch_table)] = 0\ncount = [*copy.dispatch_table.values()].count(0)",
    "import enum\nenum.Enum._member_names_.append(1)\ncount = len(enum.Enum._member_names_)",
    "import sys\nsys.argv.append(1)\ncount = sys.argv.count(1)",
    "print(file=(log := open('log', 'a')), flush=True)\ncount = len(open('log').read())",
    "import decimal\ndecimal.getcontext().prec += 1\ncount = decimal.getcontext().prec - 28",
]


@pytest.mark.parametrize("leaving", LEAVING, ids=range(len(LEAVING)))
def test_no_run_finds_what_an_earlier_one_left(leaving):
    source = with_body(f"{leaving}\nif count == 1 and n != 2:\n    move(n, src, buf, dest)")
    report = graded(source, sizes="1-4", replay_steps=100)
    assert [case.score for case in report.cases] == [10, 0, 10, 10]
    assert report.replays[2].steps[0].line
    assert graded(with_body(f"{leaving}\nif count > 1:\n    move(n, src, buf, dest)")).score == 0


@pytest.mark.parametrize("seed", range(6))
def test_a_case_earns_the_same_alone(tmp_path, seed):
    chance = random.Random(seed)
    groups = "".join(
        f"  - {{sizes: 3, start: {{given: {{src: {a}, buf: {b}}}}}}}\n" for a, b in (([3, 2], [1]), ([3], [2, 1]))
    )
    whole = variant(tmp_path, f"sizes: 1-4\noptimum: shortest\nlimits: {{fuel: 700000000}}\ncases:\n{groups}")
    acts = ["pass", "pass", "sum(range(300_000))", "assert count == 1", "return"]
    body = [chance.choice(LEAVING)]
    body += [
        f"if (n, len(buf)) == {case.n, len(case.puzzle.start[1])}:\n    {chance.choice(acts)}" for case in whole.cases
    ]
    source = correct_after("\n".join([*body, "move(len(buf), buf, dest, src)"]), "") + "\n"

    def scores(cases):
        return [case.score for case in graded(source, replace(whole, cases=tuple(cases))).cases]

    assert [scores([case])[0] for case in whole.cases] == scores(whole.cases)


def test_compiling_a_long_file_does_not_make_a_case_long(tmp_path):
    padding = "".join(f"def helper{k}(a, b):\n    return [a + b for _ in range({k})]\n" for k in range(250))
    source = {
        "solution.py": "import padding\n" + padding + correct_after("while n in (1, 2): pass"),
        "padding.py": padding,
    }
    assert graded(source, variant(tmp_path, "sizes: 4\nlimits: {fuel: 2000000000}")).score == 10


def test_one_case_that_cannot_load_a_helper_costs_only_that_case():
    report = graded({"solution.py": correct_after("if n == 1:\n    import broken"), "broken.py": "def ("})
    assert (report.status, report.score) == ("failed", 20)


def test_a_set_of_objects_has_the_same_order_alone():
    source = correct_after(
        "pegs = [Peg() for _ in range(n + 3)]\nprint([pegs.index(p) for p in set(pegs)])", "class Peg: pass"
    )
    assert graded(source, sizes="1-6").printed == graded(source, sizes="6").printed


def test_a_stack_may_be_called_clock(tmp_path):
    clock = variant(tmp_path, "stacks: [src, clock, dest]\ncall: solve(n, src, clock, dest)\nsizes: 2")
    report = graded(with_body("dest.push(src.pop())\nbuf.pop()"), clock, replay_steps=100)
    assert (report.headline.line, report.replays[0].steps[0].line) == (3, 2)


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "while n > 0: print(src.peek(), n)",
        "k = 0\nwhile len(dest) < n: k = (k + 1) % 7",
        "def look(): return [disk for disk in src]\nwhile look():\n    for disk in src: pass",
    ],
)
def test_an_endless_loop_is_shown_at_its_own_line(short_fuse, loop):
    finding = graded(with_body(loop), short_fuse).headline
    assert finding.code == "step-limit"
    assert loop.split("\n")[finding.line - 2].startswith("while")


@pytest.mark.parametrize(
    ("loop", "top"),
    [
        ("left = iter(range(N))\nwhile next(left) < N - 1: pass", ""),
        ("while more(): pass", "def more(seen=[0]):\n    seen[0] = (seen[0] + 1) % N\n    return seen[0]"),
        ("while more(): pass", "k = 0\ndef more():\n    global k\n    k = (k + 1) % N\n    return k"),
        ("while more(): pass", "def more():\n    import random\n    return random.random() > 1 / N"),
        ("while not time.time() > 1_700_000_000 + N / 5000: pass", "import time"),
        ("for _ in [0] * N:\n    while False: pass", ""),
        ("for _ in [0] * N:\n    k = 2\n    while k: k -= 1", ""),
        ("for _ in zip(range(N), ones()): pass", "def ones():\n    while True: yield 1"),
        (
            "while box.more(): pass",
            "class B:\n    k = 0\n    def more(s):\n        s.k += 1\n        return s.k < N\nbox = B()",
        ),
    ],
)
def test_a_long_loop_that_ends_costs_nothing(loop, top):
    assert graded(correct_after(loop, f"N = 400_000\n{top}"), sizes="1").score == 10
