"""The exercise that `grader check` takes when it is run inside a starter, and none is named.

The starter is found from the current folder, and never from the path to grade: what a student hands in must not choose
what it is graded against.
"""

import os
import sys
from pathlib import Path

from grader.common.errors import UsageError
from grader.common.text import listed, printable
from grader.platforms import layout


def default(path: str | None) -> layout.Assignment | None:
    """With paths from the current folder."""
    here = Path.cwd().resolve()
    target = Path(os.path.realpath(path or here))
    if not (root := layout.starter_around(here)):
        if os.path.exists(target) and layout.starter_around(target):  # noqa: PTH110 (never raises)
            advice = "For the starter's exercise, run this from inside it, or give --exercise."
            print(printable(f"{path} is in a starter, but is graded as hanoi. {advice}"), file=sys.stderr)
        return None
    if not (assignments := layout.assignments(root)):
        raise UsageError(f"this starter's {root / layout.SETTINGS} names no exercise; restore it, or give --exercise")
    if not target.is_relative_to(root):
        print(printable(f"{path} is outside this starter, so it is graded as hanoi. See --exercise."), file=sys.stderr)
        return None
    found = assignments if len(assignments) == 1 else layout.holding(target, assignments)
    if len(found) != 1:
        choices = list(dict.fromkeys(os.path.relpath(each.submission) for each in assignments))
        how = f"give one of {listed(choices)}, or a file in it" if len(choices) > 1 and not found else "give --exercise"
        raise UsageError(f"this starter has several exercises; {how}, or run `pytest` to grade them all")
    return layout.Assignment(*(Path(os.path.relpath(each)) for each in found[0]))
