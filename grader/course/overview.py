"""The class at a glance: grades.csv and index.html."""

import csv
import io
import re
from collections import Counter
from statistics import fmean, median
from typing import NamedTuple

from grader import points
from grader.course.marking import Mark
from grader.course.students import Student
from grader.exercise.model import Exercise
from grader.render import html

_BANDS = 10
# Where a cell begins, or would begin in an Excel that splits on semicolons.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[=+\-@\uff1d\uff0b\uff0d\uff20])')


class Row(NamedTuple):
    student: Student
    mark: Mark
    report: str
    page: str


def grades_csv(exercise: Exercise, rows: list[Row]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(("student", "id", "status", "score", "max_score", "code", "cause", "headline", "late", "report"))
    for student, mark, report, _ in rows:
        cells = (student.name, student.id, mark.status, mark.score, exercise.max_score, mark.code, mark.cause)
        cells_after = (mark.headline, "late" * student.late, report)
        writer.writerow(_FORMULA.sub(r"\1'", cell) if type(cell) is str else cell for cell in (*cells, *cells_after))
    return text.getvalue().encode("utf-8-sig")  # Without the mark, Excel guesses a legacy code page.


def index_html(exercise: Exercise, rows: list[Row], notices: list[tuple[str, list[str]]]) -> bytes:
    scores = [row.mark.score for row in rows if row.mark.score is not None]
    counts = Counter(
        int(points.scaled(score, exercise.max_score, 100)) // _BANDS if score < exercise.max_score else -1
        for score in scores
    )
    counts[_BANDS - 1] += counts.pop(_BANDS, 0)  # Just short of full marks, but rounded up to them.
    bands = [
        ("100%", counts[-1]),
        *((f"{10 * band}-{10 * band + 9}%", counts[band]) for band in reversed(range(_BANDS))),
    ]
    mistakes: dict[str, list[Row]] = {}
    for row in rows:
        if row.mark.mistake:
            mistakes.setdefault(row.mark.mistake, []).append(row)
    return html.page(
        "course",
        exercise=exercise,
        rows=rows,
        statuses=Counter(row.mark.status for row in rows).most_common(),
        averages=(points.rounded(fmean(scores)), points.rounded(median(scores))) if scores else None,
        bands=bands,
        tallest=max(1, *(count for _, count in bands)),
        mistakes=sorted(mistakes.items(), key=lambda group: (-len(group[1]), group[0])),
        notices=notices,
        data=None,
    ).encode()
