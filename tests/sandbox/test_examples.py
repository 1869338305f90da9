import pytest
import yaml
from helpers import EXAMPLES, HANOI, ROOT, example_report, exercise, graded, variant, with_body

from grader import check
from grader.authoring.verify import Example
from grader.exercise.document import shipped_names
from grader.formats import Context, render

EXPECTED = yaml.safe_load((ROOT / "tests" / "expected.yaml").read_text())
EVERY_EXAMPLE = sorted(path.relative_to(EXAMPLES).as_posix() for path in EXAMPLES.glob("*/*/[!._]*"))


@pytest.mark.parametrize("name", EVERY_EXAMPLE)
def test_an_example_gets_the_outcome_that_its_folder_names(name):
    _, outcome, _ = name.split("/")
    report = example_report(EXAMPLES / name)
    assert outcome in Example(EXAMPLES / name, outcome, report).outcome
    screen = render(report, "text", Context("grader check solution.py")).splitlines()
    assert len(screen) <= 40
    assert max(map(len, screen)) < 80

    expected = dict(EXPECTED.get(name, {}))
    if call := expected.pop("call", None):
        report = check(EXAMPLES / name, exercise(call=call))
    actual = (report.to_dict()["findings"] or [{}])[0] | {"status": report.status, "score": report.score}
    for key, value in expected.items():
        assert actual[key] in (value if isinstance(value, list) else [value]), key


def test_no_expectation_is_for_a_missing_example():
    assert set(EXPECTED) <= set(EVERY_EXAMPLE)


@pytest.mark.parametrize("name", shipped_names())
def test_every_shipped_exercise_has_right_and_wrong_examples(name):
    outcomes = {path.name for path in (EXAMPLES / name).iterdir()}
    assert outcomes > {"passed"}


def test_no_disks_need_no_moves_and_the_report_says_so(tmp_path, cli):
    assert graded(with_body("pass"), variant(tmp_path, "sizes: 0\noptimum: [1]")).status == "passed"
    shown = cli("check", HANOI / "passed/base_case_one.py", "--sizes", "0-1").out
    assert "--sizes 0" in shown
