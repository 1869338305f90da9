"""What `requires` asks of code."""

from typing import NamedTuple

import pytest
from helpers import CORRECT, HANOI, correct_after, graded, variant

LOOP = (HANOI / "passed/iterative.py").read_text()
PLAY = "def solve(n, *s):\n    for a, b in {}:\n        s[b].push(s[a].pop())\n"
LOGGED = "def logged(f):\n    def wrapper(*a): return f(*a)\n    return wrapper\n"


def looping(first, top=""):
    return LOOP.replace("def solve", "def loop") + f"\ndef solve(n, *s):\n    {first}\n    loop(n, *s)\n{top}"


@pytest.mark.parametrize(
    ("source", "missed"),
    [
        (CORRECT, "no-recursion"),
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
        (
            "from functools import cache\n@cache\ndef same(n): return n\n" + correct_after("same(n)"),
            "no-recursion no-imports",
        ),
        ("from math import *\n" + correct_after("floor(n)"), "no-recursion no-imports"),
        (correct_after("if n > 4:\n    import os\n    while False: pass"), "no-recursion no-loops no-imports"),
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
    ids=range(14),
)
def test_requirements_are_judged_on_the_code_that_the_call_uses(tmp_path, source, missed):
    costs = {"recursion": 1, "no-recursion": 2, "no-loops": 4, "no-imports": 8}
    report = graded(source, variant(tmp_path, f"sizes: 2-5\nrequires: {costs}"))
    assert round(100 - 2.5 * report.score) == sum(map(costs.get, missed.split()))
    assert [(finding.code, bool(finding.line)) for finding in report.findings] == [
        ("requirement", name != "recursion") for name in missed.split()
    ]


class Both(NamedTuple):
    python: str
    cpp: str


# The functions that a style may use: one prints a move, and the other prints them all by a loop.
HELPERS = Both(
    """
def show(a, b): print(a, "to", b)
def loop(n):
    pegs = "ABC" if n % 2 else "ACB"
    for k in range(1, 1 << n): show(pegs[(k & k - 1) % 3], pegs[((k | k - 1) + 1) % 3])
""",
    """
void show(char a, char b) { printf("%c to %c\\n", a, b); }
void loop(int n) {
    const char* pegs = n % 2 ? "ABC" : "ACB";
    for (int k = 1; k < 1 << n; k++) show(pegs[(k & k - 1) % 3], pegs[((k | k - 1) + 1) % 3]);
}
""",
)
RECURSIVE = {
    "plain": Both(
        "def go(n, a, b, c):\n    if n: go(n - 1, a, c, b); show(a, c); go(n - 1, b, a, c)\ndef f(n): go(n, *'ABC')",
        "void go(int n, char a, char b, char c) { if (n) { go(n - 1, a, c, b); show(a, c); go(n - 1, b, a, c); } }\n"
        "void f(int n) { go(n, 'A', 'B', 'C'); }",
    ),
    "gathers in a global": Both(
        "out = []\ndef go(n, a, b, c):\n    if n: go(n - 1, a, c, b); out.append((a, c)); go(n - 1, b, a, c)\n"
        "def f(n):\n    go(n, *'ABC')\n    for move in out: show(*move)",
        "char out[1023][2]; int k;\nvoid go(int n, char a, char b, char c) {\n"
        "if (n) { go(n - 1, a, c, b); out[k][0] = a; out[k++][1] = c; go(n - 1, b, a, c); } }\n"
        "void f(int n) { go(n, 'A', 'B', 'C'); for (int i = 0; i < k; i++) show(out[i][0], out[i][1]); }",
    ),
    "returns a text": Both(
        "def go(n, a, b, c): return go(n - 1, a, c, b) + f'{a} to {c}\\n' + go(n - 1, b, a, c) if n else ''\n"
        "def f(n): print(go(n, *'ABC'))",
        "string go(int n, char a, char b, char c) {\n"
        'return n ? go(n - 1, a, c, b) + a + " to " + c + "\\n" + go(n - 1, b, a, c) : ""; }\n'
        "void f(int n) { cout << go(n, 'A', 'B', 'C'); }",
    ),
    "one call, and the other half by renaming": Both(
        "def go(n):\n    if not n: return []\n    half = go(n - 1)\n"
        "    return [(-a % 3, -b % 3) for a, b in half] + [(0, 2)] + [((1 - a) % 3, (1 - b) % 3) for a, b in half]\n"
        "def f(n):\n    for a, b in go(n): show('ABC'[a], 'ABC'[b])",
        "vector<int> go(int n) { vector<int> all; if (!n) return all; auto half = go(n - 1);\n"
        "for (int p : half) all.push_back((3 - p) % 3); all.push_back(0); all.push_back(2);\n"
        "for (int p : half) all.push_back((4 - p) % 3); return all; }\n"
        "void f(int n) { auto all = go(n);\n"
        "for (int i = 0; i < all.size(); i += 2) show(65 + all[i], 65 + all[i + 1]); }",
    ),
    "two functions that call each other": Both(
        "def go(n, a, b, c):\n    if n: on(n, a, b, c)\n"
        "def on(n, a, b, c): go(n - 1, a, c, b); show(a, c); go(n - 1, b, a, c)\ndef f(n): go(n, *'ABC')",
        "void on(int, char, char, char);\nvoid go(int n, char a, char b, char c) { if (n) on(n, a, b, c); }\n"
        "void on(int n, char a, char b, char c) { go(n - 1, a, c, b); show(a, c); go(n - 1, b, a, c); }\n"
        "void f(int n) { go(n, 'A', 'B', 'C'); }",
    ),
    "a second call turned into a loop": Both(
        "def go(n, a, b, c):\n    while n: go(n - 1, a, c, b); show(a, c); n, a, b = n - 1, b, a\n"
        "def f(n): go(n, *'ABC')",
        "void go(int n, char a, char b, char c) { for (; n; n--, swap(a, b)) { go(n - 1, a, c, b); show(a, c); } }\n"
        "void f(int n) { go(n, 'A', 'B', 'C'); }",
    ),
    "asked for each move": Both(
        "def kth(n, k):\n    half = 1 << n - 1\n    if k == half: return 0, 2\n"
        "    return [((k > half) - peg) % 3 for peg in kth(n - 1, k % half)]\n"
        "def f(n):\n    for k in range(1, 1 << n): show(*('ABC'[peg] for peg in kth(n, k)))",
        "pair<int, int> kth(int n, int k) { int half = 1 << (n - 1); if (k == half) return {0, 2};\n"
        "auto [a, b] = kth(n - 1, k % half); return {(3 + (k > half) - a) % 3, (3 + (k > half) - b) % 3}; }\n"
        "void f(int n) { for (int k = 1; k < 1 << n; k++) { auto [a, b] = kth(n, k); show(65 + a, 65 + b); } }",
    ),
}
NOT_RECURSIVE = {
    "a power that is worked out for every move": Both(
        "def power(b, e, r=1): return power(b, e - 1, r * b) if e else r\n"
        "def f(n):\n    for k in range(1 << n): power(2, n)\n    loop(n)",
        "int power(int b, int e, int r = 1) { return e ? power(b, e - 1, r * b) : r; }\n"
        "void f(int n) { for (int k = 0; k < 1 << n; k++) power(2, n); loop(n); }",
    ),
    "a recursive drawing": Both(
        "def draw(n): return draw(n - 1) + '*' * 2 * n + '\\n' if n else ''\ndef f(n): print(draw(n)); loop(n)",
        "string draw(int n) { return n ? draw(n - 1) + string(2 * n, '*') + '\\n' : \"\"; }\n"
        "void f(int n) { cout << draw(n); loop(n); }",
    ),
    "a loop": Both("def f(n): loop(n)", "void f(int n) { loop(n); }"),
    "a power beside a loop": Both(
        "def power(n): return power(n - 1) + power(n - 1) if n else 1\ndef f(n): power(n); loop(n)",
        "int power(int n) { return n ? power(n - 1) + power(n - 1) : 1; }\nvoid f(int n) { power(n); loop(n); }",
    ),
    "calls itself once": Both(
        "def f(n, again=True): f(n, False) if again else loop(n)",
        "void f(int n, bool again = true) { again ? f(n, false) : loop(n); }",
    ),
    "a recursive solution that is never called": Both(
        RECURSIVE["plain"].python.replace("go(n, *'ABC')", "loop(n)"),
        RECURSIVE["plain"].cpp.replace("go(n, 'A', 'B', 'C')", "loop(n)"),
    ),
}
PRINTING = "call: f(n)\nanswer: {by: printing, labels: [A, B, C], pattern: '{from} to {to}'}\nrequires: {recursion: 50}"


@pytest.mark.parametrize(("language", "name"), [(0, "solution.py"), pytest.param(1, "a.cpp", marks=pytest.mark.cpp)])
@pytest.mark.parametrize("style", RECURSIVE | NOT_RECURSIVE)
def test_recursion_has_one_meaning_in_every_language(tmp_path, style, language, name):
    source = HELPERS[language] + (RECURSIVE | NOT_RECURSIVE)[style][language]
    report = graded({name: source}, variant(tmp_path, f"sizes: 5-10\n{PRINTING}"))
    assert report.score == (60 if style in RECURSIVE else 30)


LAZY = """
from itertools import chain, tee
def go(n):
    if not n: return iter(())
    first, second = tee(go(n - 1))
    swapped = lambda moves, a, b: map(lambda move: move.translate(str.maketrans(a + b, b + a)), moves)
    return chain(swapped(first, "B", "C"), ["A to C"], swapped(second, "A", "B"))
def f(n): print(*go(n), sep="\\n")
"""
BY_TASKS = """
from asyncio import create_task, run
async def go(n, a, b, c):
    if n: await create_task(go(n - 1, a, c, b)); print(a, "to", c); await create_task(go(n - 1, b, a, c))
def f(n): run(go(n, *"ABC"))
"""


@pytest.mark.parametrize("source", [LAZY, BY_TASKS], ids=["lazy", "by tasks"])
def test_recursion_counts_when_its_moves_come_later(tmp_path, source):
    assert graded(source, variant(tmp_path, f"sizes: 4-7\n{PRINTING}")).score == 40


def test_cases_too_small_to_tell_by_lose_nothing(tmp_path):
    assert graded(LOOP, variant(tmp_path, "sizes: 1-2\nrequires: {recursion: 50}")).score == 20


def test_code_that_made_no_move_is_not_told_of_a_requirement(tmp_path):
    report = graded("def solve(n, a, b, c): pass", variant(tmp_path, "requires: {recursion: 50}"))
    assert [finding.code for finding in report.findings] == ["no-moves"]
