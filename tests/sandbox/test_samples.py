"""The sample submissions in cases/, against each expected.yaml. They are model-written and model-labelled.

Each key of an expected.yaml is a path, and text after " #" only tells two uses of one path apart. Its value may have:

  args                        an option for `grader check`
  status, score               of the report
  code, n, move, line, cause, cause_line
                              of the headline
  warning                     the code of the first warning
  says, never_says            words that the findings must hold, or must not, in any letter case
  not_cause                   causes that would be false

Elsewhere than in the last three, a list means any one of its values.
"""

import pytest
import yaml
from helpers import ROOT, exercise

from grader import check
from grader.formats import FORMATS, render

CASES = ROOT / "tests" / "cases"
SAMPLES = {
    f"{path.parent.name}/{name}": expected
    for path in sorted(CASES.glob("*/expected.yaml"))
    for name, expected in yaml.safe_load(path.read_text("utf-8")).items()
}


def listed(value):
    return value if isinstance(value, list) else [value]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[pytest.mark.cpp] * name.startswith(("cpp/", "as-compiled/"))) for name in SAMPLES],
)
def test_a_sample_gets_what_is_expected_of_it(name):
    expected = dict(SAMPLES[name])
    option, value = expected.pop("args", ("--sizes", None))
    on = exercise(CASES / name.partition("/")[0] / value) if option == "--exercise" else exercise(**{option[2:]: value})
    report = check(CASES / name.partition(" #")[0], on)
    findings = report.to_dict()["findings"]
    said = " ".join(finding[key] or "" for finding in findings for key in ("message", "rule", "hint")).casefold()
    assert all(word.casefold() in said for word in listed(expected.pop("says", [])))
    assert not any(word.casefold() in said for word in listed(expected.pop("never_says", [])))
    assert (report.headline and report.headline.cause) not in listed(expected.pop("not_cause", []))
    warning = next((finding["code"] for finding in findings if finding["severity"] == "warning"), None)
    actual = next(iter(findings), {}) | {"status": report.status, "score": report.score, "warning": warning}
    assert {key: actual[key] for key, value in expected.items() if actual[key] not in listed(value)} == {}
    assert all(render(report, each) for each in FORMATS)
