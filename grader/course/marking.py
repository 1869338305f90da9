"""What a worker does for one student: grade, and write their report and their page."""

from pathlib import Path
from typing import NamedTuple

from grader.course.results import STUDENTS
from grader.exercise.model import Exercise
from grader.grading import grade, grader_failure
from grader.render import render
from grader.report import Report, Severity, Status
from grader.submission import Submission

# The headline's case is always replayed. This much more covers one of three items, and keeps a page near 20 kB.
_REPLAY_STEPS = 14


class Job(NamedTuple):
    number: int
    stem: str
    submission: Submission


class Mark(NamedTuple):
    """The little that the class's own files need of a report."""

    status: Status
    score: float | None
    code: str
    cause: str
    headline: str

    @property
    def mistake(self) -> str:
        return "" if self.status is Status.PASSED else self.cause or self.code


class Marker(NamedTuple):
    exercise: Exercise
    folder: Path
    format: str

    def mark(self, job: Job) -> Mark:
        try:
            report = grade(job.submission, self.exercise, replay_steps=_REPLAY_STEPS)
            return self.write(job.stem, report)
        except OSError:
            raise  # The disk is full or gone, which is the end of the whole run.
        except Exception as error:
            return self.fail(job.stem, job.submission.name, f"internal error, {type(error).__name__}: {error}")

    def fail(self, stem: str, name: str, why: str) -> Mark:
        return self.write(stem, grader_failure(name, self.exercise, why))

    def write(self, stem: str, report: Report) -> Mark:
        for name, format_name in zip(self.file_names(stem, self.format), (self.format, "html"), strict=True):
            (self.folder / name).write_bytes(render(report, format_name).encode())
        if not (headline := report.headline):
            return Mark(report.status, report.score, "", "", "")
        warning = "Warning: " * (headline.severity is Severity.WARNING)
        return Mark(
            report.status, report.score, str(headline.code), str(headline.cause or ""), warning + headline.message
        )

    @staticmethod
    def file_names(stem: str, format_name: str) -> tuple[str, str]:
        """The report and the page."""
        return f"{STUDENTS}/{stem}.{format_name}", f"{STUDENTS}/{stem}.html"
