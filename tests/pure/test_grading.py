"""Scoring and feedback, against a fake Program."""

import pytest
from fake_program import OUT_OF_FUEL, SLOW, FakeProgram, tower
from helpers import exercise, variant
from hypothesis import given
from hypothesis import strategies as st

from grader.common.errors import GraderError
from grader.core.program import Ending, Place
from grader.core.words import Cause, Stop
from grader.feedback import explain
from grader.languages.inspector import Edit

BEHAVIOURS = {
    "right": tower,
    "slow": lambda n: (tower(n), SLOW),
    "long": lambda n: [(1, 0, 1), (1, 1, 0), *tower(n)],
    "idle": lambda n: [],
    "endless": lambda n: ([], OUT_OF_FUEL),
    "hoards": lambda n: ([], Ending(Stop.MEMORY)),
    "raises at the end": lambda n: (tower(n), Ending(Stop.EXCEPTION, detail="Oops")),
}


def by_size(*names):
    return FakeProgram(lambda n: BEHAVIOURS[names[min(n, len(names)) - 1]](n))


def test_each_case_earns_what_its_own_trace_deserves():
    report = by_size("right", "long", "idle", "raises at the end", "endless", "slow").graded(exercise(sizes="1-6"))
    assert [(case.score, case.code, *vars(case.checks).values()) for case in report.cases] == [
        (10, None, True, True, True),
        (7, "not-optimal", True, True, False),
        (0, "no-moves", True, False, None),
        (0, "exception", True, None, None),
        (0, "step-limit", True, None, None),
        (10, None, True, True, True),
    ]
    assert (report.score, report.status, report.cases[1].pushes, report.cases[1].pops) == (27, "failed", 5, 5)
    assert [(each.code, each.n, each.line) for each in report.findings] == [
        ("no-moves", 3, None),
        ("exception", 4, None),
        ("step-limit", 5, 2),
        ("not-optimal", 2, 5),
    ]


@given(st.lists(st.sampled_from([*BEHAVIOURS, "endless", "slow"]), min_size=6, max_size=6))
def test_each_case_runs_once_and_has_all_its_fuel_until_two_limits_in_a_row(names):
    program = by_size(*names)
    report = program.graded(exercise(sizes="1-6"))
    limits = "".join("L" if name in ("endless", "hoards") else "." for name in names)
    whole_runs = limits.index("LL") + 2 if "LL" in limits else 6
    assert program.runs == [(n, n <= whole_runs) for n in range(1, 7)]
    worth = {"right": 10, "long": 7, "slow": 10}
    expected = [0 if name == "slow" and n > whole_runs else worth.get(name, 0) for n, name in enumerate(names, 1)]
    assert [case.score for case in report.cases] == expected


def test_sizes_that_are_not_graded_are_never_run_for_marks():
    program = by_size("endless", "endless", "endless", "slow")
    assert program.graded(exercise(sizes="4")).score == 10
    assert program.runs == [(4, True)]


def test_code_that_never_ends_gets_its_whole_fuel_only_twice():
    report = by_size("endless").graded(exercise())
    assert [case.status for case in report.cases] == ["failed"] * 2 + ["skipped"] * 8


def test_a_case_has_the_better_of_two_ways_and_tries_the_second_only_if_it_must():
    first, second = by_size("right", "idle", "long", "long"), by_size("idle", "right", "right", "idle")
    report = first.graded(exercise(sizes="1-4"), second)
    assert [case.score for case in report.cases] == [10, 10, 10, 7]
    assert [n for n, _ in second.runs] == [2, 3, 4]


def test_of_two_ways_that_earn_the_same_the_one_that_got_further_speaks():
    for names in (("idle", "raises at the end"), ("raises at the end", "idle")):
        first, second = map(by_size, names)
        assert first.graded(exercise(sizes="2"), second).headline.code == "exception"


def test_a_way_that_cannot_be_loaded_leaves_the_other():
    unloadable = FakeProgram(tower, load_failure=Ending(Stop.NO_FUNCTION, "solution.py", "solve"))
    assert unloadable.graded(exercise(sizes="1-2"), by_size("right")).score == 20
    assert by_size("long").graded(exercise(sizes="1-2"), unloadable).score == 14
    assert unloadable.runs == []


def test_a_broken_rule_and_a_case_worth_nothing(tmp_path):
    worthless = variant(tmp_path, "sizes: 1\ncases: [{sizes: 2, points: {solved: 0, optimal: 0}}]")
    report = FakeProgram(lambda n: [(1, 0, 2), (2, 0, 2)][:n]).graded(worthless)
    assert [(case.status, case.checks.rules) for case in report.cases] == [("passed", True), ("failed", False)]


@pytest.mark.parametrize("error", [KeyError("x"), GraderError("the clock")])
@pytest.mark.parametrize("broken", ["watch", "edits", "findings"])
def test_trouble_in_feedback_keeps_the_score(monkeypatch, broken, error):
    def fail(*arguments, **options):
        raise error

    monkeypatch.delenv("GRADER_DEBUG")
    program = FakeProgram(lambda n: tower(n) if n < 2 else [(1, 0, 2), (2, 0, 2)])
    monkeypatch.setattr(explain if broken == "findings" else program, broken, fail)
    report = program.graded(exercise(), replay_steps=100)
    assert (report.status, report.score) == ("failed", 10)
    assert "The score stands" in report.notes[-1]
    assert broken == "findings" or report.headline.code == "larger-on-smaller"


def test_trouble_in_a_marked_run_is_a_grader_error(monkeypatch):
    monkeypatch.delenv("GRADER_DEBUG")
    report = FakeProgram(lambda n: tower(n) if n < 3 else 1 / 0).graded(exercise())
    assert (report.status, report.score) == ("grader-error", None)


def test_an_edit_is_the_cause_only_if_it_mends_every_small_case():
    edits = {
        Edit(Cause.TOP_AT_INDEX_ZERO, Place("solution.py", 3), ((0, 0, "a"),)): lambda n: tower(n) if n < 4 else [],
        Edit(Cause.WRONG_STACKS_IN_CALL, Place("solution.py", 7), ((0, 0, "b"),)): tower,
    }
    headline = FakeProgram(lambda n: tower(n)[:3] if n < 3 else [(1, 1, 2)], edits).graded(exercise()).headline
    assert (headline.cause, "line 7" in headline.hint) == ("wrong-stacks-in-call", True)


@pytest.mark.parametrize(
    ("play", "cause"),
    [
        (lambda n: tower(n, 0, 2, 1), "swapped-destination"),
        (lambda n: tower(n) if n % 2 else tower(n, 0, 2, 1), "parity"),
        (lambda n: tower(n) if n < 3 else [], "small-n-only"),
        (lambda n: tower(n) if n % 2 else [], None),
    ],
)
def test_a_pattern_across_sizes_is_a_cause(play, cause):
    assert FakeProgram(play).graded(exercise()).headline.cause == cause


def test_a_hidden_case_is_scored_and_not_explained(tmp_path):
    report = by_size("right", "idle").graded(variant(tmp_path, "sizes: 1\ncases: [{sizes: 2, hidden: true}]"))
    assert (report.score, report.cases[1].code, [each.code for each in report.findings]) == (10, None, ["hidden-case"])


@pytest.mark.parametrize(
    ("play", "scores"),
    [
        (lambda n: tower(n, 0, 2, 1), [8, 8]),
        (lambda n: [(1, 0, 1), (1, 1, 0), *tower(n, 0, 2, 1)], [5.6, 5.6]),
        (lambda n: tower(n) if n == 2 else tower(n, 0, 2, 1), [10, 5]),
        (lambda n: [(1, 0, 1), (1, 1, 0)], [0, 0]),
        (lambda n: tower(n - 1, 0, 2, 1), [0, 0]),
    ],
)
def test_credit_is_a_share_of_what_the_tower_would_have_earned_there(tmp_path, play, scores):
    crediting = variant(tmp_path, "sizes: 2,6\ncredit: {swapped-destination: 80, parity: 50}")
    assert [case.score for case in FakeProgram(play).graded(crediting).cases] == scores


def test_penalties_add_up_to_everything_and_no_more(tmp_path):
    program = FakeProgram(tower)
    program.record = program.record._replace(loop=Place("solution.py", 2), library=Place("solution.py", 1))
    assert program.graded(variant(tmp_path, "requires: {no-loops: 70, no-imports: 70}")).score == 0
    report = program.graded(variant(tmp_path, "requires: {no-loops: 0}"))
    assert (report.status, report.headline.severity) == ("passed", "warning")
