"""Grades a class, from the download to the folder of results."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from grader.course import overview, pool, results, students
from grader.course.gradebook import Gradebook
from grader.course.layouts import Site
from grader.course.marking import Job, Mark, Marker
from grader.course.overview import Row
from grader.errors import GraderError
from grader.exercise.document import FILE_NAME
from grader.exercise.model import Exercise
from grader.report import Status
from grader.sandbox.instance import prepare
from grader.sandbox.session import longest_wait


class Request(NamedTuple):
    source: Path
    out: Path
    exercise: Exercise
    format: str
    jobs: int
    gradebook: Path | None
    column: str


class Summary(NamedTuple):
    site: Site
    rows: list[Row]
    gradebook: str | None
    """What was done to it."""
    notices: list[tuple[str, list[str]]]


def grade_course(request: Request, on_progress: Callable[[int, int], None]) -> Summary:
    exercise = request.exercise
    gradebook = Gradebook(request.gradebook, request.column) if request.gradebook else None
    other_inputs = [*exercise.files, *filter(None, [request.gradebook])]
    with ExitStack() as stack:
        exercise_folders = [file.parent for file in exercise.files if file.name == FILE_NAME]
        not_submissions = [request.out, *other_inputs, *exercise_folders]
        course = students.find(request.source, exercise.call.function, not_submissions, stack)
        stems = results.file_stems([student.label for student in course.students])
        files = [Marker.file_names(stem, request.format) for stem in stems]
        names = [*(name for pair in files for name in pair), results.INDEX, results.GRADES]
        names += [results.GRADEBOOK] * bool(gradebook)
        staging = stack.enter_context(results.staged(request.out, names, [request.source, *other_inputs]))
        prepare()
        marks: dict[int, Mark] = {}
        for number, mark in _mark_all(
            Marker(exercise, staging.absolute(), request.format), course.students, stems, request.jobs
        ):
            marks[number] = mark
            on_progress(len(marks), len(stems))
        rows = [Row(student, marks[number], *files[number]) for number, student in enumerate(course.students)]

        notices = [("Not taken for submissions", course.ignored)] * bool(course.ignored)
        if zeros := [f"{row.student.label}: {row.mark.headline}" for row in rows if row.mark.status is Status.NOT_RUN]:
            notices.insert(0, ("Could not be run, and so score 0", zeros))
        done = None
        if gradebook:
            content, done, left = gradebook.filled(rows, exercise.max_score)
            (staging / results.GRADEBOOK).write_bytes(content)
            notices = left + notices
        (staging / results.GRADES).write_bytes(overview.grades_csv(exercise, rows))
        (staging / results.INDEX).write_bytes(overview.index_html(exercise, rows, notices))
    return Summary(course.site, rows, done, notices)


def _mark_all(
    marker: Marker, everyone: list[students.Student], stems: list[str], workers: int
) -> Iterator[tuple[int, Mark]]:
    unread = []

    def jobs() -> Iterator[Job]:
        # Each is read only when a worker is about to need it, so that memory does not grow with the class.
        for number, student in enumerate(everyone):
            try:
                yield Job(number, stems[number], students.read(student, marker.exercise))
            except GraderError as error:
                unread.append((number, marker.fail(stems[number], student.name, str(error))))

    finished = pool.run_all(marker.mark, jobs(), workers, longest_wait(marker.exercise))
    with closing(finished):
        for job, mark in finished:
            yield job.number, mark or marker.fail(job.stem, job.submission.name, "its process died twice")
    yield from unread
