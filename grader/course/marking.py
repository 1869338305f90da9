"""What a worker does for one student: grade, and write their report and their page."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.common.text import printable
from grader.core.report import Report, Severity, Status
from grader.course.adjustments import Adjustment
from grader.course.deciding import Decider, Decision, Doubt, Ungraded
from grader.course.results import STUDENTS
from grader.course.work import Work
from grader.exercise.model import Exercise
from grader.formats import Adjusted, Context, html, labels, render
from grader.grading.grade import grade, grader_failure

# The headline's case always has its lines. This much more covers one of three items, and the moves alone of the rest.
_REPLAY_STEPS = 14


class Job(NamedTuple):
    number: int
    stem: str
    name: str
    shown_id: str
    work: Work | None
    adjustment: Adjustment | None
    wants_text: bool


class Mark(NamedTuple):
    """The little that the class's own files need of a report."""

    status: Status | Ungraded
    score: float | None
    headline: str
    code: str = ""
    cause: str = ""
    version: int = 0
    used_earlier: bool = False
    file: str = ""
    """The one that holds the answer."""
    text: str = ""
    """The feedback, for a site that takes no page."""

    @property
    def mistake(self) -> str:
        return "" if self.status is Status.PASSED else self.cause or self.code


def page_name(stem: str) -> str:
    return f"{STUDENTS}/{stem}.html"


def report_name(stem: str, format_name: str) -> str:
    return f"{STUDENTS}/{stem}.{format_name}"


class Marker(NamedTuple):
    exercise: Exercise
    folder: Path
    format: str

    def mark(self, job: Job) -> Mark:
        if not job.work:
            return self._write(job, Decision(Doubt(Ungraded.NO_CODE, "Nothing was submitted.")))
        try:
            grade_one = partial(grade, exercise=self.exercise, replay_steps=_REPLAY_STEPS)
            return self._write(job, Decider(self.exercise, grade_one).decide(job.work))
        except OSError:
            raise  # The disk is full or gone, which is the end of the whole run.
        except Exception as error:
            return self.fail(job, f"internal error, {type(error).__name__}: {error}")

    def fail(self, job: Job, why: str) -> Mark:
        return self._write(job, Decision(grader_failure(job.name, self.exercise, why)))

    def _write(self, job: Job, decision: Decision) -> Mark:
        result = decision.result
        score = result.score if isinstance(result, Report) else None
        adjusted = job.adjustment and Adjusted(job.adjustment.applied_to(score), job.adjustment.comment)
        text = self._adjusted_text(adjusted, result) if adjusted else ""
        if isinstance(result, Doubt):
            mark = Mark(result.status, None, printable(result.why))
            # The reason names other files of the download, so the student's own page has none of it.
            why = "It found no code to run." if result.status is Ungraded.NO_CODE else "It could not tell what to run."
            page = html.page(
                "ungraded",
                exercise=self.exercise,
                name=job.name,
                student_id=job.shown_id,
                why=why,
                adjusted=adjusted,
                data=None,
            )
        else:
            mark = self._mark_of(result)
            (self.folder / report_name(job.stem, self.format)).write_bytes(render(result, self.format).encode())
            page = render(result, "html", Context(adjusted=adjusted, student_id=job.shown_id))
            text += render(result, "text") if job.wants_text else ""
        (self.folder / page_name(job.stem)).write_bytes(page.encode())
        return mark._replace(version=decision.version, used_earlier=decision.used_earlier, text=text)

    def _mark_of(self, report: Report) -> Mark:
        answers = (name for name, text in report.sources.items() if self.exercise.seems_answered_in(text))
        headline = report.headline
        file = (headline and headline.file) or next(answers, "")
        if not headline:
            return Mark(report.status, report.score, "", file=file)
        message = "Warning: " * (headline.severity is Severity.WARNING) + headline.message
        return Mark(report.status, report.score, message, str(headline.code), str(headline.cause or ""), file=file)

    def _adjusted_text(self, adjusted: Adjusted, result: Report | Doubt) -> str:
        lines = ["From your instructor:"]
        if adjusted.score is not None:
            graded = labels.score(result) if isinstance(result, Report) else "no score"
            lines.append(f"Your score is {adjusted.score}/{self.exercise.max_score}. The grader gave {graded}.")
        return "\n".join(filter(None, [*lines, adjusted.comment])) + "\n\n"
