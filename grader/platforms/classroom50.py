"""The Classroom 50 autograder: the folder to publish, and, run as a program, what it does in a student's checkout."""

import json
import os
import sys
from collections.abc import Mapping
from datetime import datetime, timezone
from pathlib import Path
from typing import Any

from grader.common.errors import UsageError
from grader.common.files import write_atomically
from grader.core.report import CaseStatus, Report
from grader.exercise.loading import load_exercise
from grader.exercise.model import Exercise
from grader.formats import as_github, labels, render
from grader.grading.grade import check
from grader.platforms.contents import EXERCISE_PATH, exercise_files, from_template
from grader.platforms.packing import wheel


def bundle(exercise: Exercise) -> dict[str, bytes]:
    if any(case.hidden for case in exercise.cases):
        raise UsageError(
            "the exercise has hidden cases, and Classroom 50 serves its bundles publicly, so anyone could read them; "
            "bundle an exercise without them, and use `grader grade` on the cloned repositories for the rest"
        )
    wheel_path, wheel_content = wheel()
    script = from_template("classroom50/autograder.py", wheel=wheel_path, exercise_path=EXERCISE_PATH)
    return {"autograder.py": script, **exercise_files(exercise, with_hidden=False), wheel_path: wheel_content}


def multiplier(exercise: Exercise) -> int:
    """The platform takes only whole numbers. Fractional points are multiplied up, which loses nothing to rounding."""
    hundredths = [round(100 * part) for case in exercise.cases for part in (case.solved_points, case.optimal_points)]
    return next(factor for factor in (1, 10, 100) if all(part * factor % 100 == 0 for part in hundredths))


def result(report: Report, factor: int, environment: Mapping[str, str]) -> dict[str, Any]:
    tests: list[dict[str, Any]] = [
        {
            "test-name": name,
            "passed": case.status is CaseStatus.PASSED,
            "score": round(case.score * factor),
            "max-score": round(case.max_score * factor),
        }
        for name, case in labels.named_cases(report)
    ]
    return {
        "schema": "classroom50/result/v1",
        "classroom": environment["CLASSROOM"],
        "assignment": environment["ASSIGNMENT"],
        # The platform's runner replaces these two and the time with its own.
        "owner": environment.get("OWNER") or environment.get("USERNAME", ""),
        "assignment_type": environment.get("ASSIGNMENT_TYPE") or "individual",
        "datetime": f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}",
        "submission": environment["SUBMISSION_TAG"],
        "commit": environment["COMMIT_URL"],
        "release": environment["RELEASE_URL"],
        "review": environment.get("REVIEW_URL") or environment["COMMIT_URL"],
        "score": sum(test["score"] for test in tests),
        "max-score": sum(test["max-score"] for test in tests),
        "tests": tests,
    }


def main(exercise_path: Path) -> None:
    exercise = load_exercise(exercise_path)
    report = check(".", exercise)
    sys.stdout.buffer.write(render(report, "github").encode())
    if report.score is None:
        sys.exit(2)  # To the platform, any status but 0 means that there is no grade.
    try:
        outcome = result(report, multiplier(exercise), os.environ)
    except KeyError as missing:
        sys.exit(f"The environment has no {missing.args[0]}, which Classroom 50 sets.")
    write_atomically(Path("release-body.md"), as_github.summary(report).encode())
    write_atomically(Path("result.json"), json.dumps(outcome, indent=2).encode())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
