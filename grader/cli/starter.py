"""`grader starter`"""

import sys
from argparse import Namespace

from grader.cli import PASSED
from grader.exercise.loading import load_exercise
from grader.files import write_new
from grader.kit import starter
from grader.text import printable


def run(options: Namespace) -> int:
    write_new(options.out, starter.files(load_exercise(options.exercise, sizes=options.sizes, call=options.call)))
    print(printable(f"Wrote {options.out}. Commit all of it as the students' template repository."), file=sys.stderr)
    return PASSED
