import json
import re

import pytest
from helpers import CORRECT, LONG, ROOT, correct_after, exercise, graded, variant, variant_file, with_body, write
from hypothesis import given
from hypothesis import strategies as st

from grader import UsageError, load_exercise
from grader.authoring.verify import prove
from grader.common.text import ranges
from grader.core import points
from grader.core.puzzle import Limits
from grader.exercise import notation
from grader.exercise.document import shipped_names
from grader.exercise.loading import open_document
from grader.exercise.schema import SCHEMA
from grader.formats import FORMATS, render
from grader.platforms.contents import exercise_files


@pytest.mark.parametrize(
    ("name", "optima"),
    [
        ("hanoi", [1, 3, 7, 15, 31, 63, 127, 255]),
        ("hanoi-adjacent", [2, 8, 26, 80, 242, 728, 2186, 6560]),
        ("hanoi-cyclic", [2, 7, 21, 59, 163, 447, 1223, 3343]),
        ("hanoi-four-pegs", [1, 3, 5, 9, 13, 17, 25, 33]),
    ],
)
def test_the_optima_are_the_known_ones(name, optima):
    assert [case.target_moves for case in exercise(name, sizes="1-8").cases] == optima


@pytest.mark.parametrize("name", shipped_names())
def test_a_shipped_exercise_is_sound(name, cli):
    document = open_document(name)
    assert prove(document, exercise(name))[:6] == [1, 2, 3, 4, 5, 6]
    assert str(exercise(name).task.call) in " ".join(cli("exercises", name).out.split())
    assert name in cli("exercises").out


def test_a_shipped_exercise_is_checked_in_a_checkout(tmp_path, monkeypatch):
    monkeypatch.setattr("grader.exercise.document.SHIPPED", tmp_path)
    variant_file(tmp_path / "mine", "pionts: {solved: 1}")
    with pytest.raises(UsageError, match="did you mean 'points'"):
        load_exercise("mine")


def test_a_statement_gives_the_rules_of_the_file(cli):
    cyclic, sorting = (" ".join(cli("exercises", name).out.split()) for name in ("hanoi-cyclic", "sort-stack"))
    assert "`buf.push(src.pop())`" in cyclic
    assert "src to buf, buf to dest, dest to src" in cyclic
    assert "400 for n = 20" in sorting


def test_no_exercise_is_named_in_the_judge_or_the_renderers():
    package = ROOT / "grader"
    sources = [
        *package.glob("core/*.py"),
        *package.glob("formats/*.py"),
        *package.glob("formats/pages/*"),
        *package.glob("feedback/*.py"),
    ]
    assert [path for path in sources if re.search("(?i)hanoi|sort-stack", path.read_text("utf-8"))] == []


def test_the_schema_has_every_limit_with_its_default():
    limits = json.loads(SCHEMA.read_text())["properties"]["limits"]["properties"]
    assert {name: limit["default"] for name, limit in limits.items()} == Limits()._asdict()


def test_a_new_exercise_verifies_and_is_never_written_over(cli, tmp_path):
    assert cli("new", tmp_path).status == 0
    result = cli("verify", tmp_path)
    assert (result.status, result.out.splitlines()[-1]) == (0, "Examples: 3 of 3 as expected.")
    assert (tmp_path / "exercise.schema.json").exists()
    write(tmp_path, {"examples/passed/idle.py": with_body("pass"), "statement.md": "mine"})
    result = cli("verify", tmp_path)
    assert result.status == 1
    assert "idle.py: expected passed, but got failed, no-moves" in result.out
    assert cli("new", tmp_path).status == 2
    assert (tmp_path / "statement.md").read_text() == "mine"


def test_the_puzzle_of_the_authoring_page_verifies(cli, tmp_path):
    page = (ROOT / "docs/authoring.md").read_text("utf-8")
    files = dict(re.findall(r"`flip/([\w./-]+)`[^`]*:\n\n```\w+\n(.*?)```", page, re.S))
    result = cli("verify", write(tmp_path, files))
    assert (result.status, result.out.splitlines()[-1]) == (0, "Examples: 2 of 2 as expected.")


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("point: {solved: 1}", 3, "did you mean 'points'"),
        ("points:\n  solved: seven", 4, "write a number"),
        ("points:\n  solved: 7,5", 4, "write a number"),
        ("points: {solved: 7,5}", 3, "unknown key"),
        ("points: {solved: .nan}", 3, "write a number"),
        ("points: {solved: -1}", 3, "at least 0"),
        ("points: {solved: 0, optimal: 0}", 3, "worth nothing"),
        ("sizes: 1-3\nsizes: 4", 4, "also given on line 3"),
        ("sizes: 1:30", 3, "not a size"),
        ("sizes:", 3, "found nothing"),
        ("goal: {tower: dst}", 3, "no stack 'dst'"),
        ("rules:\n  moves:\n    - src -> buf\n    - buf -> there", 6, "no stack 'there'"),
        ("rules:\n  moves: [src -> dest]", 3, "for n = 2 no legal moves reach the goal"),
        ("start: {inverted: src}", 3, "larger item on a smaller"),
        ("start: {tower: dest}", 3, "already the goal"),
        ("cases:\n  - start: {given: {src: [3, 1]}}", 4, "numbers 1 to 2 once"),
        ("cases:\n  - hidden: true", 4, "add `sizes`"),
        ("cases:\n  - {sizes: 5, hidden: true, start: {scattered: [src, buf]}}", 4, "`seed` of their own"),
        ("optimum: __import__('os').getpid()", 3, "cannot be part of a formula"),
        ("optimum: 2^n - 1", 3, "like 2**n - 1"),
        ("optimum: 9**9**9", 3, "out of range"),
        ("optimum: [1, 3]", 3, "list ends at n = 2"),
        ("optimum: 1\nbudget: 2", 4, "either"),
        ("hints:\n  not-optimum: x", 4, "did you mean 'not-optimal'"),
        ("title: !!python/object/apply:os.getpid []", 3, "title"),
        ("title: !!python/name:os.getpid ''", 3, "not valid YAML"),
        ("title: &a x\nitem: *a", 4, "aliases"),
        ("title: " + "[" * 5000, 3, "nested"),
        ("points:\n\tsolved: 1", 4, "spaces, not tabs"),
        ("cases:\n  - {sizes: 1-3}", 4, "n = 1 is given earlier"),
        ("call: solve(n, src, dest)", 3, "each of src, buf, dest once"),
    ],
    ids=range(31),
)
def test_a_mistake_gives_the_file_the_line_and_what_to_change(tmp_path, text, line, said):
    with pytest.raises(UsageError) as caught:
        variant(tmp_path, text)
    assert str(caught.value).startswith(f"{tmp_path / 'exercise.yaml'}, line {line}: ")
    assert said in str(caught.value)


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"a.yaml": "schema_version: 2\nnew_key: 1"}, "a.yaml, line 1: schema_version: this grader reads format 1"),
        ({"a.yaml": "extends: hanoi"}, "add the key `schema_version`"),
        ({"a.yaml": "schema_version: 1"}, "add the key `stacks`"),
        ({"a.yaml": ""}, "key: value"),
        ({"a.yaml": b"title: \xe9"}, "UTF-8"),
        ({"a.yaml": "#" * 300_000}, "at most 256 kB"),
        (
            {"a.yaml": "schema_version: 1\nextends: b.yaml", "b.yaml": "schema_version: 1\nextends: a.yaml"},
            "b.yaml, line 2",
        ),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_exercise_says_why(tmp_path, files, said):
    with pytest.raises(UsageError, match=re.escape(said)):
        load_exercise(write(tmp_path, files) / "a.yaml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_reads_the_same(tmp_path, encoding):
    write(tmp_path, {"a.yaml": "schema_version: 1\r\nextends: hanoi\r\nsizes: 010\r\n".encode(encoding)})
    assert [case.n for case in load_exercise(tmp_path / "a.yaml").cases] == [10]


@pytest.mark.parametrize("optimum", ["2**n", "2*n - 1"])
def test_a_wrong_optimum_is_the_exercises_fault(tmp_path, cli, optimum):
    path = variant_file(tmp_path, f"optimum: {optimum}")
    report = graded(CORRECT, load_exercise(path))
    assert (report.status, report.score, report.headline.code) == ("grader-error", None, "exercise-error")
    result = cli("verify", path)
    assert result.status == 2
    assert "line 3: optimum: it gives" in result.err


def test_three_lines_change_the_weights_or_the_name(tmp_path):
    assert graded(LONG, variant(tmp_path, "points: {optimal: 1}", sizes="1-2")).score == 14
    assert graded(CORRECT.replace("solve", "go"), variant(tmp_path, "call: go(n, src, buf, dest)")).score == 100
    report = graded(LONG, variant(tmp_path, "points: {optimal: 0}", sizes="1-2"))
    assert (report.status, report.headline.severity) == ("passed", "warning")


def test_an_exercises_own_hint_is_shown(tmp_path):
    assert graded(LONG, variant(tmp_path, "sizes: 1\nhints: {not-optimal: Skip buf.}")).headline.hint == "Skip buf."


def test_a_seed_draws_the_same_position_everywhere():
    assert exercise("sort-stack", sizes="6").cases[0].puzzle.start == ((3, 6, 1, 5, 4, 2), (), ())


def test_fractional_points_round_half_up_and_add_up(tmp_path):
    report = graded(CORRECT, variant(tmp_path, "sizes: 1-3\npoints: {solved: 0.105, optimal: 0.2}"))
    assert ([case.score for case in report.cases], report.score, report.max_score) == ([0.31] * 3, 0.93, 0.93)


@given(st.lists(st.integers(0, 10**6), max_size=500))
def test_totals_are_exact(hundredths):
    assert points.total(part / 100 for part in hundredths) == sum(hundredths) / 100


@given(st.sets(st.integers(1, 24), min_size=1))
def test_sizes_read_back_as_they_are_written(sizes):
    assert notation.parse_sizes(ranges(sizes), 24) == sorted(sizes)


class TestHiddenCases:
    HIDING = "sizes: 1-2\ncases:\n  - {sizes: 13, hidden: true, points: {solved: 20}}"

    @pytest.mark.parametrize(
        "leak",
        [
            "print('secret', n)",
            "raise ValueError(f'secret {n}')",
            "src.push(f'secret {n}')",
            "import builtins; builtins.print = lambda *a: sys.stdout.write('secret')",
            "import helper",
            "src._recorder.flush({'warning': {'detail': 'secret', 'frames': [['solution.py', 1, '', 0]]}})",
        ],
    )
    def test_they_leave_no_message(self, tmp_path, leak):
        hiding = variant(tmp_path, self.HIDING)
        files = {"solution.py": correct_after(f"print()\nif n > 2:\n    {leak}", "import sys"), "helper.py": "secret"}
        traced = []
        report = graded(files, hiding, replay_steps=9000, on_trace=lambda case, trace: traced.append(case.n))
        assert traced == [1, 2]
        assert [replay.case for replay in report.replays] == [0, 1]
        for name in set(FORMATS) - {"html"}:  # The page shows the student's own source.
            text = render(report, name)
            assert "hidden case" in text
            assert not re.search(r"secret|\b13\b|8,?191", text)

    def test_they_count(self, tmp_path):
        report = graded(with_body("if n < 3: move(n, src, buf, dest)"), variant(tmp_path, self.HIDING))
        assert (report.status, report.score, report.max_score, report.headline.code) == (
            "failed",
            20,
            43,
            "hidden-case",
        )

    def test_a_long_solution_is_the_headline_only_if_they_are_solved_too(self, tmp_path):
        hiding = variant(tmp_path, "sizes: 1\ncases: [{sizes: 3, hidden: true}]")
        assert graded(LONG, hiding).headline.code == "not-optimal"
        assert graded(LONG.replace("n == 0", "n in (0, 3)"), hiding).headline.code == "hidden-case"

    def test_choosing_sizes_does_not_find_them(self, tmp_path):
        (case,) = variant(tmp_path, self.HIDING, sizes="13").cases
        assert (case.hidden, case.max_score) == (False, 10)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("seed: 0012389", {"seed": 12389}),
        ("seed: 0012345", {"seed": 12345}),
        ("title: No\nname: 2027\nitem: null", {"title": "No", "name": "2027", "item": "null"}),
        ("title: 1.10\nhints: {parity: off}", {"title": "1.10", "hints": {"parity": "off"}}),
        ("limits: {fuel: 1e10}\npoints: {solved: 08, optimal: .5}", {"points": {"solved": 8, "optimal": 0.5}}),
        ("cases: [{sizes: 011, seed: 09, hidden: yes}]", {"cases": [{"sizes": "011", "seed": 9, "hidden": True}]}),
        (
            "stacks: [on, off, no]\ncall: f(n, on, off, no)\nstart: {tower: on}\ngoal: {tower: [off, no]}",
            {"stacks": ["on", "off", "no"], "goal": {"tower": ["off", "no"]}},
        ),
        (
            "answer: {by: returning, labels: [07, 1.0, yes]}",
            {"answer": {"by": "returning", "labels": ["07", "1.0", "yes"]}},
        ),
    ],
)
def test_the_schema_says_what_a_bare_word_is(tmp_path, text, read):
    original = variant(tmp_path / "own", text)
    copy = load_exercise(write(tmp_path, exercise_files(original, with_hidden=True)) / "exercise")
    assert [{key: each.settings[key] for key in read} for each in (original, copy)] == [read, read]
