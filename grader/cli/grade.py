"""`grader grade`"""

import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from threading import RLock
from typing import Any

from grader.cli import PASSED, TROUBLE
from grader.common.errors import UsageError
from grader.common.text import counted, printable, without_ci_commands
from grader.core.report import Status
from grader.course import results, sites
from grader.course.deciding import Ungraded
from grader.course.overview import Notice
from grader.course.pool import usable_cores
from grader.course.run import Request, Summary, grade_course
from grader.exercise.loading import load_exercise

_MOST_LISTED = 20
_MOST_JOBS = 60  # Windows can wait on no more pipes than that.


def run(options: Namespace) -> int:
    request = _request(options)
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
    for line in _closing_lines(request.out, summary):
        print(without_ci_commands(printable(line)), file=sys.stderr)
    has_failed = any(each.mark.status is Status.GRADER_ERROR and each.score is None for each in summary.results)
    return TROUBLE if has_failed else PASSED


def _request(options: Namespace) -> Request:
    if bool(options.gradebook) != bool(options.column):
        raise UsageError("--gradebook and --column go together, as in --gradebook export.csv --column Hanoi")
    for name in ("id_column", "points", "replace"):
        if getattr(options, name) and not options.gradebook:
            raise UsageError(f"--{name.replace('_', '-')} is about the gradebook, so give --gradebook and --column too")
    if options.jobs is not None and not 1 <= options.jobs <= _MOST_JOBS:
        raise UsageError(f"--jobs must be from 1 to {_MOST_JOBS}")
    points = None
    if options.points is not None:
        is_number = re.fullmatch(r"[0-9]{1,9}([.,][0-9][0-9]?)?", options.points)
        if not (is_number and (points := Decimal(options.points.replace(",", ".")))):
            raise UsageError(f"--points must be a number above 0, like 20 or 2.5, and not {options.points!r}")
    return Request(
        source=options.source,
        out=options.out,
        exercise=load_exercise(options.exercise, sizes=options.sizes, call=options.call, language=options.language),
        format=options.format,
        jobs=options.jobs or min(usable_cores(), _MOST_JOBS),
        site=None if options.site is None else sites.named(options.site),
        gradebook=options.gradebook,
        column=options.column,
        id_column=options.id_column,
        points=points,
        replace=options.replace,
        adjust=options.adjust,
    )


def _closing_lines(out: Path, summary: Summary) -> Iterator[str]:
    yield "Needs you" if summary.needs else "Nothing needs you."
    for notice in summary.needs:
        yield from (f"  {line}" for line in _listing(notice))
    yield ""
    counts = Counter(each.mark.status for each in summary.results)
    tally = ", ".join(f"{counts[status]:,} {status}" for status in (*Status, *Ungraded) if counts[status])
    yield f"{counted(len(summary.results), 'submission')}: {tally}. {summary.origin}"
    for notice in summary.notes:
        yield from _listing(notice)
    yield f"Open {out / results.INDEX}. The grades are in {out / results.GRADES}."
    yield from summary.next_steps


def _listing(notice: Notice) -> Iterator[str]:
    yield f"{notice.title} ({len(notice.items):,}):"
    yield from (f"  {item}" for item in notice.items[:_MOST_LISTED])
    if len(notice.items) > _MOST_LISTED:
        yield f"  ... all are listed in {results.INDEX}"
    if notice.step:
        yield f"  -> {notice.step}"
