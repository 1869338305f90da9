"""Scoring and feedback, against a fake Program."""

from dataclasses import replace

import pytest
from fake_program import OUT_OF_FUEL, RETURNED, FakeProgram, tower
from helpers import exercise, variant
from hypothesis import given
from hypothesis import strategies as st

from grader.common.errors import GraderError
from grader.core.program import Ending, Place
from grader.core.words import Cause, Stop
from grader.feedback import explain
from grader.languages.inspector import Edit

SLOW = RETURNED._replace(was_long=True)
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


@given(st.lists(st.sampled_from([*BEHAVIOURS, "endless", "slow"]), min_size=6, max_size=6), st.permutations(range(6)))
def test_no_score_depends_on_the_other_cases_or_their_order(names, order):
    whole = exercise(sizes="1-6")
    scores = [case.score for case in by_size(*names).graded(whole).cases]
    shuffled = by_size(*names).graded(replace(whole, cases=tuple(whole.cases[place] for place in order)))
    assert [case.score for case in shuffled.cases] == [scores[place] for place in order]
    alone = [by_size(*names).graded(exercise(sizes=str(n))) for n in range(1, 7)]
    assert [report.score for report in alone] == scores
    assert all(report.headline for report in alone if report.score < 10)


def test_a_broken_rule_and_a_case_worth_nothing(tmp_path):
    worthless = variant(tmp_path, "sizes: 1\ncases: [{sizes: 2, points: {solved: 0, optimal: 0}}]")
    report = FakeProgram(lambda n: [(1, 0, 2), (2, 0, 2)][:n]).graded(worthless)
    assert [(case.status, case.checks.rules) for case in report.cases] == [("passed", True), ("failed", False)]


def test_only_sizes_below_a_case_decide_whether_it_is_skipped():
    assert by_size("endless", "slow", "endless", "endless").graded(exercise(sizes="2")).score == 10
    assert [case.status for case in by_size("hoards").graded(exercise(sizes="1-3")).cases][1:] == ["failed", "skipped"]
    program = by_size("right", "right", "right", "slow")
    program.graded(exercise(sizes="4"))
    assert program.long_runs == [4]


def test_code_that_never_ends_gets_its_whole_fuel_only_twice():
    program = by_size("endless")
    report = program.graded(exercise())
    assert program.long_runs == [1, 2]
    assert [case.status for case in report.cases] == ["failed"] * 2 + ["skipped"] * 8


def test_after_two_limits_a_quick_case_still_earns_and_a_long_one_does_not():
    report = by_size("endless", "slow", "endless", "hoards", "right", "slow").graded(exercise(sizes="1-6"))
    assert [case.score for case in report.cases] == [0, 10, 0, 0, 10, 0]


@pytest.mark.parametrize("error", [KeyError("x"), GraderError("the clock")])
@pytest.mark.parametrize("broken", ["locate", "survey", "explained"])
def test_trouble_in_feedback_keeps_the_score(monkeypatch, broken, error):
    def fail(*arguments, **options):
        raise error

    monkeypatch.delenv("GRADER_DEBUG")
    program = FakeProgram(lambda n: tower(n) if n < 2 else [(1, 0, 2), (2, 0, 2)])
    monkeypatch.setattr(explain if broken == "explained" else program, broken, fail)
    report = program.graded(exercise(), replay_steps=100)
    assert (report.status, report.score) == ("failed", 10)
    assert "The score stands" in report.notes[-1]
    assert broken == "explained" or report.headline.code == "larger-on-smaller"


def test_trouble_in_a_marked_run_is_a_grader_error(monkeypatch):
    monkeypatch.delenv("GRADER_DEBUG")
    report = FakeProgram(lambda n: tower(n) if n < 3 else 1 / 0).graded(exercise())
    assert (report.status, report.score) == ("grader-error", None)


def test_an_edit_is_the_cause_only_if_it_mends_every_small_case():
    edits = {
        Edit(Cause.TOP_AT_INDEX_ZERO, Place("solution.py", 3)): lambda n: tower(n) if n < 4 else [],
        Edit(Cause.WRONG_STACKS_IN_CALL, Place("solution.py", 7)): tower,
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
