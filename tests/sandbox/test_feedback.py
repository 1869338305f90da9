import ast
import re
from dataclasses import replace
from itertools import permutations

import pytest
from helpers import CORRECT, HANOI, LONG, ROOT, WRONG, correct_after, exercise, graded, with_body

from grader.core.report import CaseStatus
from grader.core.words import Cause, Code
from grader.formats import Context, render

BASE_CASE_ONE, ITERATIVE, TOP_POP_PUSH = (
    (HANOI / "passed" / name).read_text() for name in ("base_case_one.py", "iterative.py", "top_pop_push.py")
)


def mutants(source):
    """(kind, line, source) for each order of the stacks in each call, each dropped statement and each off-by-one."""
    tree = ast.parse(source)
    own = {node.name for node in tree.body}
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) in own and len(node.args) == 4:
            original = node.args
            for order in list(permutations(original[1:]))[1:]:
                node.args = [original[0], *order]
                yield "order", node.lineno, ast.unparse(tree)
            node.args = original
        if isinstance(node, ast.Constant) and type(node.value) is int:
            for change in (-1, 1):
                node.value += change
                yield f"{change:+}", node.lineno, ast.unparse(tree)
                node.value -= change
        for place, statement in enumerate(node.body if isinstance(node, ast.FunctionDef | ast.If | ast.For) else []):
            node.body[place] = ast.Pass()
            yield "drop", statement.lineno, ast.unparse(tree)
            node.body[place] = statement


@pytest.mark.parametrize("source", [CORRECT, BASE_CASE_ONE, TOP_POP_PUSH, ITERATIVE], ids=range(4))
def test_every_wrong_mutant_is_located_and_none_is_given_a_false_line(source, short_fuse):
    source = ast.unparse(ast.parse(source))
    wrong = 0
    for kind, line, mutant in mutants(source):
        headline = graded(mutant, short_fuse).headline
        if not headline:
            continue
        wrong += 1
        assert headline.line or headline.expected, mutant
        uses_what_was_dropped = [headline.line] * ("NameError" in headline.message)
        around_the_gap = [line - 1, line + 1, *uses_what_was_dropped] * (kind == "drop")
        lost_its_call = [1] * (kind == "drop" and "nothing called the function on line 1" in (headline.hint or ""))
        assert headline.cause_line in {None, line, *around_the_gap, *lost_its_call}, mutant
        if kind == "order":
            assert (headline.cause, headline.cause_line) == ("wrong-stacks-in-call", line), mutant
    assert wrong >= 15


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (with_body("move(n, src, dest, buf)"), "swapped-destination"),
        (with_body("move(n, buf, src, dest)"), "wrong-stacks-in-call"),
        (CORRECT.replace("def solve(n, src, buf, dest)", "def solve(n, buf, src, dest)"), "parameter-order"),
        (CORRECT.replace("n == 0", "n < 2"), "base-case-skips-disk"),
        (CORRECT.replace("n - 1", "n + 1"), "n-never-shrinks"),
        ("import sys\nsys.setrecursionlimit(10**9)\n" + CORRECT.replace("n == 0", "n == 99"), "wrong-number"),
        (CORRECT.replace("dest.push(src.pop())", "dest.push(src.peek())\n    src.pop"), "method-not-called"),
        (CORRECT.replace("def ", "async def "), "generator-not-run"),
        (CORRECT.replace("solve", "Solve"), "other-name"),
        (with_body("for i in xrange(n): pass"), "python-2"),
        (with_body("from = src"), "reserved-word"),
        (with_body("if n == 1\n    return"), None),
        (with_body("x = n if else 1"), None),
        (with_body("if n % 2: move(n, src, buf, dest)"), "wrong-number"),
        (with_body("print(n)\nif n < 3: move(n, src, buf, dest)"), "small-n-only"),
        (with_body("move(n - 1, src, buf, dest)"), "wrong-number"),
        (with_body("buf.push(src.pop())"), None),
        (with_body("dest.push[src.pop()]"), None),
        (with_body("print(n)\nif n > 0: return\ndest.push(src.pop())"), "missing-step"),
        ("print('hello')\ndef solve(n, a, b, c): pass", None),
    ],
    ids=range(20),
)
def test_a_cause_is_named_only_on_evidence(source, cause):
    assert graded(source, sizes="1-5").headline.cause == cause


@pytest.mark.parametrize("name", ["parity/iterative_parity.py", "larger-on-smaller/swapped_first_call.py"])
def test_repeating_one_size_repeats_the_whole_headline(name):
    source = (HANOI / name).read_text()
    headline = graded(source, sizes="1-10").headline
    assert graded(source, sizes=str(headline.n)).headline == headline


def test_the_screen_has_every_part():
    source = WRONG.replace("    dest.push", "    print('moving', n)\n    dest.push")
    screen = render(graded(source, sizes="3"), "text", Context("grader check solution.py"))
    for part in (
        "0/10",
        "Disk 2 was put on the smaller disk 1 (3 disks, move 2).",
        "solution.py, line 6\n      dest.push(src.pop())",
        "solve(3, src, buf, dest)  at line 4\n      solve(2, src, buf, dest)  at line 6",
        "--2--",
        "A disk may only go on",
        "grader check solution.py --sizes 3",
        "| moving 2",
    ):
        assert part in screen
    assert "moving 3" not in screen
    assert "\x1b" not in screen


def test_the_screen_never_passes_forty_lines(tmp_path):
    source = "".join(f"import missing{i}\n" for i in range(12)) + correct_after(
        """
        print("chatter\\n" * 50)
        def deep(k): return deep(k - 1) if k else [int("x" * 400), 0][n % 2]
        if n % 3 == 0: deep(30)
        if n % 3 == 1: return
        """
    )
    report = graded(source, sizes="6-14")
    screen = render(report, "text", Context("grader check solution.py"))
    assert screen.count("\n") <= 40
    assert "more warnings" in screen
    assert "--sizes 6" in screen


@pytest.mark.parametrize("n", [3, 12, 20, 60])
def test_even_the_fullest_report_fits_on_the_screen(n):
    body = "print('chatter\\n' * 50)\ndef deep(k): return deep(k - 1) if k else buf.push(src.pop())\ndeep(30)\ndeep(0)"
    report = graded("import missing\n" + with_body(body + "\nbuf.pop()"), exercise("sort-stack", sizes=str(n)))
    long = "word " * 200
    headline = replace(report.headline, message=long, rule=long, hint=long, before=report.headline.actual)
    cases = [
        replace(report.cases[0], hidden=hidden, status=status) for hidden in (False, True) for status in CaseStatus
    ]
    fullest = replace(report, findings=(headline, *report.findings[1:] * 9), cases=tuple(cases), notes=(long,) * 3)
    screen = render(fullest, "text", Context("grader check solution.py"))
    assert screen.count("\n") <= 40
    assert screen.rstrip().endswith("see --format yaml.")


def test_a_traceback_holds_only_the_students_frames():
    headline = graded(with_body("helper(n)", "import json\ndef helper(k): json.loads('{')")).headline
    assert [frame.call for frame in headline.calls] == ["solve(1, src, buf, dest)", "helper(1)"]


def test_a_misspelt_name_is_matched_to_the_students_own():
    assert graded(with_body("scr.pop()")).headline.message.endswith("(n = 1). Did you mean: 'src'?")


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("x = 0\nfor i in range(900): x += 1\nwhile x:\n    x += 1\n    move(0, src, buf, dest)", 4),
        ("move(n, src, buf, dest)\nwhile True:\n    print(src)", 3),
        ("x = 1\nx = 9**9**9\nx = 2", 3),
        ("x = 1\nwhile True:\n    buf.push(src.pop())\n    src.push(buf.pop())", 3),
        ("import os\nos._exit(0)", 3),
    ],
    ids=range(5),
)
def test_code_that_never_returns_gets_its_line(short_fuse, body, line):
    assert graded(with_body(body), short_fuse).headline.line == line


def test_a_long_solution_gets_its_first_wasted_move():
    detour = "move(n - 1, src, dest, buf)\ndest.push(src.pop())\nsrc.push(dest.pop())\ndest.push(src.pop())\n"
    headline = graded(with_body(detour + "move(n - 1, buf, src, dest)"), sizes="13").headline
    assert (headline.code, headline.move, headline.line) == ("not-optimal", 4097, 4)
    assert "8,193 moves, but the shortest solution takes 8,191" in headline.message


def test_not_optimal_is_the_headline_only_when_all_are_solved():
    report = graded(LONG.replace("n == 0", "n in (0, 3)"))
    assert [(finding.code, finding.n) for finding in report.findings] == [("no-moves", 3), ("not-optimal", 1)]
    assert [case.checks.optimal for case in report.cases] == [False, False, None]


def test_going_over_a_budget_names_the_move():
    source = (HANOI.parent / "sort-stack/not-optimal/pours_back_and_forth.py").read_text()
    report = graded(source, exercise("sort-stack", sizes="4"))
    assert (report.headline.move, report.cases[0].move_budget, report.cases[0].optimal_moves) == (17, 16, None)


def test_the_students_page_explains_every_code_and_cause():
    explained = set(re.findall(r"^\| `([a-z0-9-]+)` \|", (ROOT / "docs/feedback.md").read_text("utf-8"), re.M))
    assert explained == {*Code, *Cause}
