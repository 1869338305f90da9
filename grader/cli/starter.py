"""`grader starter`"""

import sys
from argparse import Namespace

from grader.cli import PASSED
from grader.common.files import write_new
from grader.common.text import printable
from grader.exercise.loading import load_exercise
from grader.kit import starter


def run(options: Namespace) -> int:
    write_new(options.out, starter.files(load_exercise(options.exercise, sizes=options.sizes, call=options.call)))
    print(printable(f"Wrote {options.out}. Commit all of it as the students' template repository."), file=sys.stderr)
    return PASSED
