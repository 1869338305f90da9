"""The Gradescope autograder: the zip to upload, and, run as a program, what its scripts do there."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.common.files import write_atomically
from grader.core import points
from grader.core.report import CaseStatus, Report, Status
from grader.core.words import Code
from grader.exercise.document import TEMPLATE
from grader.exercise.loading import load_exercise
from grader.exercise.model import Exercise
from grader.formats import labels, render
from grader.grading.grade import check, grade
from grader.languages.installed import prepare_for_long_work
from grader.platforms.contents import EXERCISE_PATH, exercise_files, from_template
from grader.platforms.packing import wheel, zipped
from grader.submission.model import Submission

_NOT_GRADED = "This submission has not been graded, through no fault of its own. Please tell your instructor."
_ONE_DISK = Submission(
    "one.cpp", {"one.cpp": "template <class S> void solve(int, S& a, S&, S& c) { c.push(1); a.pop(); }"}
)
# The top-level output is read as HTML unless it is said to be text.
_AS_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")


def bundle(exercise: Exercise) -> bytes:
    wheel_path, wheel_content = wheel()
    scripts = {
        name: from_template(f"gradescope/{name}", wheel=wheel_path, ungraded=json.dumps(_ungraded("")))
        for name in ("setup.sh", "run_autograder")
    }
    if exercise.task.language.is_compiled:
        from grader.languages.cpp import package

        scripts["clang.tgz"] = package.tarball().read_bytes()  # The platform has no npm.
    return zipped({**scripts, **exercise_files(exercise, with_hidden=True), wheel_path: wheel_content})


def results(report: Report) -> dict[str, Any]:
    if report.score is None:
        return _ungraded(f"\n{report.findings[0].message}")
    tests = [
        {
            "name": name,
            "score": case.score,
            "max_score": case.max_score,
            "status": "passed" if case.status is CaseStatus.PASSED else "failed",
            "output": labels.summary(case),
            "visibility": "after_published" if case.hidden else "visible",
        }
        for name, case in labels.named_cases(report)
    ]
    return {"score": report.score, "output": render(_visible_part(report), "text"), **_AS_TEXT, "tests": tests}


def _ungraded(why: str) -> dict[str, Any]:
    """The format has no way to say "no grade", so this gives no score at all."""
    return {"output": _NOT_GRADED + why, **_AS_TEXT, "tests": []}


def _visible_part(report: Report) -> Report:
    """Gradescope keeps hidden tests and the total from students until grades are published, so our text must too."""
    cases = tuple(case for case in report.cases if not case.hidden)
    if len(cases) == len(report.cases):
        return report
    passed = report.status is Status.FAILED and all(case.status is CaseStatus.PASSED for case in cases)
    return replace(
        report,
        status=Status.PASSED if passed else report.status,
        score=points.total(case.score for case in cases),
        max_score=points.total(case.max_score for case in cases),
        findings=tuple(finding for finding in report.findings if finding.code is not Code.HIDDEN_CASE),
        cases=cases,
        notes=("This leaves out the hidden cases, which are shown when grades are published.",),
    )


def main(step: str, root: Path) -> None:
    exercise = load_exercise(root / "source" / EXERCISE_PATH)
    if step == "setup":
        prepare_for_long_work(exercise.task.language)
        # The bundle holds no solution to its own exercise, so the sandbox is tried on the one from `grader new`.
        known_good = (
            check(TEMPLATE / "examples" / "passed", TEMPLATE)
            if not exercise.task.language.is_compiled
            else grade(_ONE_DISK, load_exercise(sizes="1"))
        )
        if known_good.status is not Status.PASSED:
            sys.exit(f"SETUP FAILED: a correct solution did not pass.\n{render(known_good, 'text')}")
        print(f"The grader is ready for {exercise.name}, out of {exercise.max_score}.")
    else:
        (root / "submission").mkdir(exist_ok=True)
        outcome = results(check(root / "submission", exercise))
        write_atomically(root / "results" / "results.json", json.dumps(outcome, indent=2).encode())


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
