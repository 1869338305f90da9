"""Grades a class, from the download to the folder of results."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, suppress
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from grader.common.errors import GraderError, UsageError
from grader.common.text import listed
from grader.core.fuel import submission_seconds
from grader.core.words import Code
from grader.course import feedback_zip, marking, members, notices, overview, pool, results, sites, students, work
from grader.course.adjustments import read_adjustments
from grader.course.deciding import Ungraded
from grader.course.download.archives import is_archive
from grader.course.gradebook import filling
from grader.course.gradebook.reading import Sheet, read_sheet
from grader.course.gradebook.roster import Roster
from grader.course.marking import Job, Mark, Marker
from grader.course.members import Member
from grader.course.overview import Fate, Notice, Result
from grader.course.sites.site import Site
from grader.course.students import Student
from grader.course.survey import Surveyor
from grader.exercise.document import FILE_NAME
from grader.exercise.languages import CPP, LANGUAGES, C, Language
from grader.exercise.model import Exercise
from grader.exercise.task import set_in
from grader.languages.installed import prepare_for_long_work
from grader.sandbox.machine import SLOWEST_MACHINE
from grader.submission.model import Refused
from grader.submission.tree import Folder, Node, is_source

MOST_STUDENTS = 50_000
_SAMPLE = 25
_TOO_MANY_TO_BE_CHANCE = 3
_MOST_GRADINGS_FOR_ONE = 10


class Request(NamedTuple):
    source: Path
    out: Path
    exercise: Exercise
    format: str = "yaml"
    jobs: int = 1
    site: Site | None = None
    gradebook: Path | None = None
    column: str = ""
    id_column: str | None = None
    points: Decimal | None = None
    replace: bool = False
    adjust: Path | None = None


class Summary(NamedTuple):
    origin: str
    """Says which site was taken."""
    results: list[Result]
    needs: list[Notice]
    notes: list[Notice]
    next_steps: list[str]


def grade_course(request: Request, on_progress: Callable[[int, int], None]) -> Summary:
    exercise = request.exercise
    sheet = roster = None
    if request.gradebook:
        sheet = read_sheet(request.gradebook, request.column, request.id_column, request.points, exercise.max_score)
        roster = Roster(sheet)
    adjustments = read_adjustments(request.adjust, exercise.max_score) if request.adjust else []
    inputs = [*exercise.files, *filter(None, [request.gradebook, request.adjust])]
    with ExitStack() as open_files:
        everyone, fates = _find_students(request, inputs, roster, open_files)
        exercise = set_in(exercise, exercise.task.fixed_language or _language_of_most(everyone, exercise))
        request = request._replace(exercise=exercise)
        whole = members.assemble(everyone, roster, adjustments)
        out = open_files.enter_context(results.opened(request.out, [request.source, *inputs]))
        out.require_room_for(
            [results.GRADES, results.INDEX, results.FILES, *([filling.file_name(sheet)] if sheet else [])]
        )
        graded = _grade_members(request, whole.members, out.staging, fates, on_progress)

        needs, steps = notices.about_the_work(graded, whole), []
        files = {results.GRADES: overview.grades_csv(exercise, graded), results.FILES: overview.files_csv(fates)}
        site = Counter(student.site for student in everyone if student.site is not sites.PLAIN).most_common(1)
        site_of_most = site[0][0] if site else sites.PLAIN
        upload = None
        if sheet:
            scores = [(each.member.row, each.score) for each in graded if each.member.row and each.score is not None]
            filled = filling.fill(sheet, scores, replace=request.replace)
            files[filling.file_name(sheet)] = filled.content
            upload = filled.content if sheet.site is site_of_most else None
            needs += notices.about_the_sheet(whole, filled, sheet)
            steps.append(_upload_step(request.out, sheet, filled.cells))
        names = [name for each in graded for name in (each.report, each.page) if name]
        if site_of_most.has_feedback_upload:
            missed = feedback_zip.write(
                out.staging / results.FEEDBACK, site_of_most, graded, upload, has_rows=bool(sheet)
            )
            needs.append(notices.about_feedback(missed))
            if (out.staging / results.FEEDBACK).exists():
                names.append(results.FEEDBACK)
                steps.append(f"Hand back {request.out / results.FEEDBACK} {site_of_most.feedback_advice}.")
        needs.append(notices.about_edits(out.edited, out.earlier))
        needs.append(notices.about_adjustments(overview.adjusted_in(out.last_grades()), graded))

        origin = _origin(everyone)
        needs = [notice for notice in needs if notice.items]
        notes = [notice for notice in notices.worth_knowing(graded, whole) if notice.items]
        files[results.INDEX] = overview.index_html(exercise, graded, origin, needs, notes)
        for name, content in files.items():
            (out.staging / name).write_bytes(content)
        if out.publish([*names, *files]):
            steps.append(f"The results of the run before are now in {out.earlier}.")
    return Summary(origin, graded, needs, notes, steps)


def _find_students(
    request: Request, inputs: list[Path], roster: Roster | None, open_files: ExitStack
) -> tuple[list[Student], list[Fate]]:
    """And what became of the files that are not theirs."""
    exercise_folders = [file.parent for file in request.exercise.files if file.name == FILE_NAME]
    is_student = roster.knows if roster else lambda name: False
    surveyor = Surveyor(
        request.exercise, request.site, [request.out, *inputs, *exercise_folders], is_student, open_files
    )
    survey = surveyor.survey(request.source)
    everyone, sites_own = students.gather(survey)
    source = request.source
    if request.site and not any(student.site is request.site for student in everyone):
        raise UsageError(f"nothing in {source} is named as in a download from {request.site.title}; check --site")
    if not any(student.site is not sites.PLAIN or _has_code(student) for student in everyone):
        seen = [part.node.name for download in survey.downloads for part in download.parts]
        seen += [node.name for node, _ in survey.set_aside]
        holds = f"only {listed(seen)}" if seen else "nothing"
        raise UsageError(
            f"no submissions in {source}: there is no Python, C or C++ file, notebook or zip; it holds {holds}"
        )
    if len(everyone) > MOST_STUDENTS:
        raise UsageError(f"{source} holds {len(everyone):,} submissions, and the limit is {MOST_STUDENTS:,}; split it")
    fates = [Fate(node, None, f"set aside: {why}") for node, why in survey.set_aside]
    for part in sites_own:
        fates += [Fate(node, None, "set aside: the site's own, and no student's work") for node in _leaves(part.node)]
    return everyone, fates


def _language_of_most(everyone: list[Student], exercise: Exercise) -> Language:
    """A class has one. Whoever used another may not have done what was set, and is left to the instructor."""
    votes: Counter[Language] = Counter()
    for student in everyone[:: max(1, len(everyone) // _SAMPLE)]:
        with suppress(GraderError):
            submissions = (version.submission for version in work.Reader(student, "", exercise).read().versions)
            votes.update({exercise.task.language_for(each.files) for each in submissions if each.files})
    if votes[CPP]:  # C++ takes C files too.
        votes[CPP] += votes.pop(C, 0)
    return max(LANGUAGES, key=lambda language: votes[language])


def _leaves(node: Node) -> list[Node]:
    with suppress(Refused, OSError):
        return ([each for _, each in node.walk()] if isinstance(node, Folder) else []) or [node]
    return [node]


def _has_code(student: Student) -> bool:
    nodes = (each for attempt in student.newest for part in attempt.parts for each in _leaves(part.node))
    return any(is_source(node.name) or is_archive(node.name) for node in nodes)


def _grade_members(
    request: Request, everyone: list[Member], folder: Path, fates: list[Fate], on_progress: Callable[[int, int], None]
) -> list[Result]:
    exercise = request.exercise
    marker = Marker(exercise, folder.absolute(), request.format)
    stems = results.file_stems([member.label for member in everyone])
    marks: dict[int, Mark] = {}
    own_fates: list[dict[Node, str]] = [{} for _ in everyone]

    def jobs() -> Iterator[Job]:
        # Each is read only when a worker is about to need it, so that memory does not grow with the class.
        for number, member in enumerate(everyone):
            wants_text = bool(member.student and member.student.site.takes_feedback_as_text)
            job = Job(number, stems[number], member.name, member.shown_id, None, member.adjustment, wants_text)
            if not member.student:
                yield job
                continue
            reader = work.Reader(member.student, member.name, exercise)
            try:
                job = job._replace(work=reader.read())
            except GraderError as error:
                marks[number] = marker.fail(job, str(error))
            own_fates[number] = reader.fates
            if job.work:
                yield job

    prepare_for_long_work(exercise.task.language)  # Or else every worker would set about building it.
    hung_after = submission_seconds(exercise.rubric) * (SLOWEST_MACHINE + _MOST_GRADINGS_FOR_ONE)
    finished = pool.run_all(marker.mark, jobs(), request.jobs, hung_after)
    with closing(finished):
        for job, mark in finished:
            marks[job.number] = mark or marker.fail(job, "its process died twice")
            on_progress(len(marks), len(everyone))
    marks = _doubting_a_wrong_exercise(marks)
    graded = []
    for number, member in enumerate(everyone):
        mark, stem = marks[number], stems[number]
        for node, fate in own_fates[number].items():
            fates.append(Fate(node, member, work.CODE if fate == work.OLDER and mark.used_earlier else fate))
        score = member.adjustment.checked(mark.score, exercise.max_score) if member.adjustment else mark.score
        report = "" if isinstance(mark.status, Ungraded) else marking.report_name(stem, request.format)
        graded.append(Result(member, mark, score, report, marking.page_name(stem)))
    return graded


def _doubting_a_wrong_exercise(marks: dict[int, Mark]) -> dict[int, Mark]:
    """Where the class as a whole does not fit the exercise, no zero is given."""
    scored = [mark for mark in marks.values() if mark.score is not None]
    if len(scored) < _TOO_MANY_TO_BE_CHANCE:
        return marks
    misfits = [mark for mark in scored if mark.code in (Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)]
    if 2 * len(misfits) > len(scored):
        sign = "Most of the class's code does not fit the call"
    elif not any(mark.score for mark in scored):
        sign = "Nobody scores above 0"
    else:
        return marks
    why = f"{sign}: check --exercise and --call, and that this is the right download."
    doubt = Mark(Ungraded.NEEDS_LOOK, None, why)
    return {number: doubt if mark.score == 0 else mark for number, mark in marks.items()}


def _origin(everyone: list[Student]) -> str:
    counts = Counter(student.site for student in everyone).most_common()
    if len(counts) > 1:
        return f"Taken as from {', '.join(f'{site.title} ({count:,})' for site, count in counts)}."
    site = counts[0][0]
    return (
        "Taken as from no site: each file or folder is a student."
        if site is sites.PLAIN
        else f"Taken as from {site.title}."
    )


def _upload_step(out: Path, sheet: Sheet, count: int) -> str:
    path = out / filling.file_name(sheet)
    done = f"{count:,} filled in {sheet.grid.title!r}, {filling.describe_scale(sheet)}"
    if not sheet.form.upload:
        return f"{path} is your sheet, with {done}."
    return f"Upload {path} to {sheet.site.title}: {done}. {sheet.site.upload_advice}".rstrip()
