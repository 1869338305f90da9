"""`grader grade`"""

import sys
from argparse import Namespace
from collections import Counter
from contextlib import ExitStack
from threading import RLock
from typing import Any

from grader.cli import PASSED, TROUBLE
from grader.course import results
from grader.course.layouts import Site
from grader.course.pool import usable_cores
from grader.course.run import Request, Summary, grade_course
from grader.errors import UsageError
from grader.exercise.loading import load_exercise
from grader.report import Status
from grader.text import counted, printable

_MOST_LISTED = 20


def run(options: Namespace) -> int:
    if bool(options.gradebook) != bool(options.column):
        raise UsageError("--gradebook and --column go together, as in --gradebook export.csv --column Hanoi")
    if options.jobs is not None and not 1 <= options.jobs <= 60:  # Windows can wait on no more pipes than that.
        raise UsageError("--jobs must be from 1 to 60")
    exercise = load_exercise(options.exercise, sizes=options.sizes, call=options.call)
    jobs = options.jobs or min(usable_cores(), 60)
    request = Request(options.source, options.out, exercise, options.format, jobs, options.gradebook, options.column)
    with ExitStack() as stack:
        bars: list[Any] = []

        def show_progress(done: int, total: int) -> None:
            if sys.stderr.isatty():
                if not bars:
                    from tqdm import tqdm

                    tqdm.set_lock(RLock())  # Its own lock is shared between processes, and is reported as leaked.
                    bars.append(stack.enter_context(tqdm(total=total, unit=" submissions", leave=False)))
                bars[0].update()

        summary = grade_course(request, show_progress)
    for line in _closing_lines(request, summary):
        print(printable(line), file=sys.stderr)
    return TROUBLE if any(row.mark.score is None for row in summary.rows) else PASSED


def _closing_lines(request: Request, summary: Summary) -> list[str]:
    counts = Counter(row.mark.status for row in summary.rows)
    origin = "" if summary.site is Site.NONE else f" from {summary.site.value}"
    tally = ", ".join(f"{counts[status]:,} {status}" for status in Status if counts[status])
    lines = [f"{counted(len(summary.rows), 'submission')}{origin}: {tally}."]
    ungraded = [f"{row.student.label}: {row.mark.headline}" for row in summary.rows if row.mark.score is None]
    for title, items in [("No grade", ungraded), *summary.notices]:
        if items:
            lines += [f"{title} ({len(items):,}):", *(f"  {item}" for item in items[:_MOST_LISTED])]
            lines += [f"  ... all are listed in {results.INDEX}"] * (len(items) > _MOST_LISTED)
    lines.append(f"Open {request.out / results.INDEX}. The grades are in {request.out / results.GRADES}.")
    if summary.gradebook:
        lines.append(f"Upload {request.out / results.GRADEBOOK}: {summary.gradebook}.")
    return lines
