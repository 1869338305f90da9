"""Drivers and provided files: a student's mistake costs marks, and the course's gives no score."""

import pytest
from helpers import CORRECT, graded, variant, write

from grader import UsageError, load_exercise
from grader.platforms.contents import exercise_files


@pytest.mark.parametrize(
    ("driver", "line"),
    [
        ("\ndef drive(:", 2),
        ("def steer(student, n, *stacks): pass", 1),
        ("\ndef drive(student): pass", 2),
        ("\nimport numpy", 2),
        ("def drive(student, n, *stacks):\n    student.solve(n, *stack)", 2),
        ("def drive(student, n, *stacks):\n    student.solve(n, *stacks)\n    [].sort() + 1 if n > 1 else 0", 3),
        ("class S:\n    def pop(s): return s.itmes\ndef drive(student, n, *s):\n    student.solve(n, S(), *s[1:])", 2),
    ],
    ids=range(7),
)
def test_a_mistake_in_a_driver_is_never_a_zero(tmp_path, cli, driver, line):
    driven = variant(write(tmp_path, {"d.py": driver, "examples/passed/a.py": CORRECT}), "driver: d.py")
    report = graded(CORRECT.replace("return", "return 0") + "    return 1", driven)
    assert (report.score, report.headline.code) == (None, "exercise-error")
    assert f"d.py, line {line}:" in report.headline.message
    assert f"d.py, line {line}:" in cli("verify", tmp_path).err


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("def other(): pass", "missing-function"),
        ("def moves(): pass", "wrong-signature"),
        ("def moves(n): pass", "wrong-answer"),
        ("def moves(n): return 1 / 0", "exception"),
        ("def moves(n): return [(1, 2)]", "empty-pop"),
    ],
)
def test_a_students_mistake_is_theirs_under_a_driver(tmp_path, source, code):
    driver = "def drive(student, n, *s):\n    for a, b in student.moves(n):\n        s[b].push(s[a].pop())"
    report = graded(source, variant(write(tmp_path, {"d.py": driver}), "driver: d.py"))
    assert (report.score, report.headline.code) == (0, code)


@pytest.mark.parametrize(
    ("provided", "score"),
    [("def step(a, b): b.push(a.pop())", 30), ("def step(:", None), ("def step(a, b): oops", None)],
)
def test_a_provided_file_replaces_the_students_and_its_mistakes_are_not_theirs(tmp_path, provided, score):
    files = {
        "lab/a.py": "from moves import step\n" + CORRECT.replace("dest.push(src.pop())", "step(src, dest)"),
        "lab/moves.py": "",
    }
    assert (
        graded(files, variant(write(tmp_path, {"moves.py": provided}), "provides: [moves.py]\nsizes: 1-3")).score
        == score
    )


STEP = "def step(a, b):\n    b.push(a.pop())\n    {}\n"
USES_STEP = "from moves import step\n" + CORRECT.replace("dest.push(src.pop())", "step(src, dest)")
STEPS_LINE = USES_STEP.splitlines().index("    step(src, dest)") + 1


def providing(folder, last_line="pass", keys="", example=USES_STEP):
    write(folder, {"moves.py": STEP.format(last_line)} | ({"examples/passed/a.py": example} if example else {}))
    return variant(folder, f"provides: [moves.py]\nsizes: 1-3\n{keys}")


@pytest.mark.parametrize("arguments", ["src, 'dest'", "None, dest", "n, dest", "[], dest", "src, {}", "src"])
@pytest.mark.parametrize("proof", [{}, {"example": None, "keys": "proved: true"}], ids=["example", "proved"])
def test_a_bad_argument_to_a_file_that_works_is_the_students(tmp_path, arguments, proof):
    report = graded(USES_STEP.replace("step(src, dest)", f"step({arguments})"), providing(tmp_path, **proof))
    assert (report.score, report.headline.code, report.headline.line) == (0, "exception", STEPS_LINE)


@pytest.mark.parametrize("slip", ["1 / 0", "[][len(b)]", "{}[b.name]", "int('x')", "len(b) < 3 or a + 1", "assert 0"])
def test_a_file_that_fails_for_the_passing_example_too_gives_no_score(tmp_path, slip):
    report = graded(USES_STEP, providing(tmp_path, slip))
    assert (report.score, report.headline.code) == (None, "exercise-error")
    assert "moves.py, line 3" in report.headline.message


def test_with_nothing_to_settle_it_there_is_no_score_unless_the_file_refuses_on_purpose(tmp_path):
    report = graded(USES_STEP, providing(tmp_path, "1 / 0", example=None))
    assert (report.score, "examples/passed" in report.headline.message) == (None, True)
    assert graded(USES_STEP, providing(tmp_path, "a.push(b.pop()); step(a, b)", example=None)).score is None
    assert graded(USES_STEP, providing(tmp_path, "raise ValueError('no')", example=None)).score == 0


@pytest.mark.parametrize(
    "provided",
    [STEP.format("while len(b) == 3: pass"), STEP.format("a.push(b.pop())"), "def step(a): pass", "def stepp(): pass"],
    ids=["never ends", "moves wrongly", "lacks a parameter", "is misspelt"],
)
def test_any_failure_that_the_passing_example_shares_gives_no_score(tmp_path, provided):
    write(tmp_path, {"moves.py": provided, "examples/passed/a.py": USES_STEP})
    broken = variant(tmp_path, "provides: [moves.py]\nsizes: 1-3\nlimits: {fuel: 300000000}")
    assert graded(USES_STEP, broken).headline.code == "exercise-error"


def test_the_example_is_found_from_another_working_folder(tmp_path, monkeypatch):
    providing(tmp_path / "lab", "assert 0")
    monkeypatch.chdir(tmp_path)
    loaded = load_exercise("./lab")
    monkeypatch.chdir(tmp_path / "lab/examples")
    assert graded(USES_STEP, loaded).headline.code == "exercise-error"


def test_a_copy_says_that_the_files_work_and_is_not_made_if_they_do_not(tmp_path):
    assert b"proved: true" in exercise_files(providing(tmp_path), with_hidden=False)["exercise/exercise.yaml"]
    with pytest.raises(UsageError, match=r"moves\.py, line 3"):
        exercise_files(providing(tmp_path, "assert 0"), with_hidden=False)


@pytest.mark.cpp
def test_a_crash_in_cpp_is_in_doubt_until_an_example_settles_it(tmp_path):
    right = '#include "course.h"\nvoid solve(int n, stack<int>& a, stack<int>& b, stack<int>& c) { step(a, c, 1); }'
    step = "inline void step(stack<int>& a, stack<int>& b, int k) { b.push(a.top() / k); a.pop(); }"
    crashing, keys = {"a.cpp": right.replace("c, 1", "c, 0")}, "language: cpp\nprovides: [course.h]\nsizes: 1"
    assert graded(crashing, variant(write(tmp_path, {"course.h": step}), keys)).score is None
    assert graded(crashing, variant(write(tmp_path, {"examples/passed/a.cpp": right}), keys)).score == 0
