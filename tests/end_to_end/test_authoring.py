"""`grader new --from`, and the recipes of the authoring page."""

import re

import pytest
import yaml
from helpers import CORRECT, EXAMPLES, ROOT, graded, variant, write

from grader import check, load_exercise
from grader.formats.statement import statement
from grader.platforms import starter

ASSIGNMENTS = ROOT / "tests/cases/assignments"
PAGE = (ROOT / "docs/authoring.md").read_text("utf-8")
PLAN = "def plan(n, a, b, c):\n    return plan(n - 1, a, c, b) + [(n, a, c)] + plan(n - 1, b, a, c) if n else []\n"


def shown(line, labels="'A', 'B', 'C'"):
    return f"for k, (d, a, b) in enumerate(plan(n, {labels}), 1): print(f'{line}')"


SOLUTIONS = {
    "Another name or order": "def hanoi(n, a, c, b): solve(n, a, b, c)",
    "A method, which is not told n": "class Solution:\n    def hanota(self, a, b, c): solve(len(a), a, b, c)",
    "Keywords, and levels from 0": "def move(level, target, source, spare): solve(level + 1, source, spare, target)",
    "It prints the moves": f"def move_stack(n, x, y):\n    {shown('Move {a} -> {b}', 'x, 2, y')}",
    "It prints them, and returns a count": f"def hanoi(n, *_):\n    {shown('{k}. disk {d}: {a} to {b}')}\n    return k",
    "It returns or yields pairs": "def moves(n): return (move[1:] for move in plan(n, 0, 1, 2))",
    "It returns text": "def steps(n): return '\\n'.join(f'{a} to {b}' for _, a, b in plan(n, *'LMR'))",
    "A program that asks for n": f"n = int(input('n? '))\n{shown('{a} to {b}')}\nprint(k, 'moves')",
    "The course supplies a module": "from helpers import solve",
    "It must be recursive": "",
    "Either other stack will do, and n may be 0": "",
    "The wrong stack earns most of the marks": "",
    "positions.py": (
        "def positions(n):\n    now = [list(range(n, 0, -1)), [], []]\n    seen = [list(map(list, now))]\n"
        "    for _, a, b in plan(n, 0, 1, 2):\n        now[b].append(now[a].pop())\n"
        "        seen.append(list(map(list, now)))\n    return seen"
    ),
    "model.py": "def play(towers):\n    for _, a, b in plan(towers.count, 0, 1, 2): towers.move(a, b)",
    "own_stack.py": (
        "class Stack(list):\n    push = list.append\n    def give(self, other): other.push(self.pop())\n"
        "def solve(n, *pegs):\n    for disk, a, b in plan(n, *pegs):\n        assert a[-1] == disk\n        a.give(b)"
    ),
}
DRIVERS = dict(re.findall(r", `(\w+\.py)`:\n\n```python\n(\"\"\".*?)```", PAGE, re.S))
RECIPES = {
    **{name: keys.replace("`<br>`", "\n") for name, keys in re.findall(r"(?m)^\| ([^|`]+) \| `(.*)` \|$", PAGE)},
    **{name: f"driver: {name}" for name in DRIVERS},
}
del RECIPES["Anything else"]


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_grades_its_solution_and_makes_a_starter(tmp_path, monkeypatch, name):
    original = variant(write(tmp_path, DRIVERS | {"helpers.py": CORRECT}), RECIPES[name])
    monkeypatch.setattr(starter, "wheel", lambda: ("vendor/grader.whl", b""))
    repository = write(tmp_path / "starter", starter.files(original))
    exercise = load_exercise(repository / "exercise")
    assert statement(exercise) == statement(original)
    stub = check(repository, exercise)
    assert stub.status == "failed"
    assert stub.headline.code in ("no-moves", "wrong-answer")
    write(repository, {exercise.task.file: PLAN + CORRECT + SOLUTIONS[name]})
    assert check(repository, exercise).findings == ()


def test_an_inherited_statement_names_nothing_that_no_longer_applies(tmp_path):
    text = " ".join(statement(variant(tmp_path, RECIPES["It prints the moves"])).split())
    assert not re.search("src|dest|push", text)
    assert "must end in a tower on `3`" in text
    assert "Move 1 -> 2" in text
    assert "`buf` or `dest`" in " ".join(statement(variant(tmp_path, "goal: {tower: [buf, dest]}")).split())
    assert "is there to help" in statement(variant(tmp_path, "sizes: 3"))


@pytest.mark.parametrize(
    "name",
    [
        "rods-printed",
        "numbered-steps",
        "typed-size",
        "pairs-returned",
        "text-returned",
        "method-call",
        "keywords",
        "supplied-module",
    ],
)
def test_an_exercise_that_is_worked_out_grades_as_the_authors_own(cli, tmp_path, name):
    provides = ["--provides", ASSIGNMENTS / name / "announce.py"] if name == "supplied-module" else []
    assert cli("new", tmp_path / "new", "--from", ASSIGNMENTS / name / "right.py", *provides).status == 0
    assert "Examples: 1 of 1" in cli("verify", tmp_path / "new").out
    ours, theirs = load_exercise(tmp_path / "new"), load_exercise(ASSIGNMENTS / name)
    for path in (ASSIGNMENTS / name).glob("*.py"):
        assert check(path, ours).score == check(path, theirs).score, path.name


@pytest.mark.parametrize(
    ("model", "options", "keys"),
    [
        (CORRECT, [], {"extends": "hanoi", "call": "solve(n, src, buf, dest)"}),
        ((EXAMPLES / "hanoi-adjacent/passed/recursive.py").read_text(), [], {"extends": "hanoi-adjacent"}),
        ((EXAMPLES / "sort-two-stacks/passed/inserts.py").read_text(), [], {"extends": "sort-two-stacks"}),
        ((EXAMPLES / "hanoi-printed/passed/recursive.py").read_text(), [], {"call": "hanoi(n, 'A', 'C', 'B')"}),
        (
            PLAN
            + f"def go(x, y, z, n):\n    print('Start')\n    {shown('{a}->{b}', 'x, y, z')}\n    print(n, 'disks:', k)",
            [],
            {
                "answer": {
                    "by": "printing",
                    "labels": list("ABC"),
                    "pattern": "{from}->{to}",
                    "total": "{n} disks: {count}",
                }
            },
        ),
        (
            PLAN + "def go(d): return plan(d['n'], *'xyz')",
            ["--call", "go({'n': n})"],
            {"answer": {"by": "returning", "labels": list("xyz")}},
        ),
        (
            PLAN + "for d, a, b in plan(int(input()), *'ABC'): print(f'将第{d}个盘子从{a}移到{b}。')",
            [],
            {"answer": {"labels": list("ABC"), "pattern": "将第{item}个盘子从{from}移到{to}。"}},
        ),
    ],
    ids=range(7),
)
def test_what_is_worked_out(cli, tmp_path, model, options, keys):
    result = cli("new", tmp_path / "new", "--from", write(tmp_path, {"m.py": model}) / "m.py", *options)
    assert result.err == ""
    assert keys.items() <= yaml.safe_load((tmp_path / "new/exercise.yaml").read_text()).items()
    assert graded(model, load_exercise(tmp_path / "new")).status == "passed"


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("def f(:", "m.py, line 1: Python cannot read"),
        ("x = 1", "no function"),
        ("def f(n): print('hi')", "f(n) gives 'hi'"),
    ],
)
def test_what_cannot_be_worked_out_is_said(cli, tmp_path, model, said):
    result = cli("new", tmp_path / "new", "--from", write(tmp_path, {"m.py": model}) / "m.py")
    assert (result.status, said in result.err, (tmp_path / "new").exists()) == (2, True, False)


def test_verify_refuses_requirements_that_nothing_can_meet(cli, tmp_path):
    variant(tmp_path, "requires: {recursion: 20, no-recursion: 20}")
    assert "keep one" in cli("verify", tmp_path).err


def test_a_models_own_demo_is_no_part_of_its_answer(cli, tmp_path):
    model = f"{PLAN}def hanoi(n, x, y, z):\n    {shown('{a} to {b}', 'x, y, z')}\nhanoi(3, 'A', 'B', 'C')\n"
    assert cli("new", tmp_path / "new", "--from", write(tmp_path, {"model.py": model}) / "model.py").status == 0


def test_a_models_own_modules_are_not_handed_to_students(cli, tmp_path):
    model = "import hanoi\ndef solve(n, src, buf, dest):\n    hanoi.solve(n, src, buf, dest)\n"
    write(tmp_path, {"model.py": model, "hanoi.py": CORRECT})
    made = cli("new", tmp_path / "new", "--from", tmp_path / "model.py")
    assert "--provides hanoi.py" in made.out
    exercise = load_exercise(tmp_path / "new")
    assert exercise.task.provides == ()
    assert graded(model, exercise).score == 0
    assert "Examples: 1 of 1" in cli("verify", tmp_path / "new").out


def test_the_model_itself_cannot_be_provided(cli, tmp_path):
    model = write(tmp_path, {"model.py": CORRECT}) / "model.py"
    result = cli("new", tmp_path / "new", "--from", model, "--provides", model)
    assert (result.status, "students get" in result.err) == (2, True)
