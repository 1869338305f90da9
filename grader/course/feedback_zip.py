"""Packs each student's feedback as their site's bulk upload wants it."""

import zipfile
from pathlib import Path

from grader.course.download.archives import Damaged, is_archive, stem
from grader.course.overview import Result
from grader.course.sites.site import Feedback, Part, Site, Undeliverable
from grader.submission.reading import source_name
from grader.submission.tree import File, is_source


def write(path: Path, site: Site, results: list[Result], sheet: bytes | None, *, has_rows: bool) -> list[str]:
    """Returns who was left out, and why. `sheet` is the site's own, filled. Pages are read from beside `path`."""
    missed = []
    grades_name = None
    with zipfile.ZipFile(path, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)

        for result in results:
            student = result.member.student
            if not student or result.score is None:
                continue
            attempt = student.newest[result.mark.version]
            parts = [*attempt.parts, *student.sites_own]
            graded = _graded_file(attempt.parts, result.mark.file)
            page = (path.parent / result.page).read_bytes
            is_sure = bool(result.member.row) or not has_rows
            try:
                if student.site is not site:
                    raise Undeliverable(f"it did not come from {site.title}")
                feedback = Feedback(
                    result.mark.text, page, attempt.download.folder, parts, graded, result.member.group, is_sure
                )
                add(*site.feedback(feedback))
                grades_name = site.grades_in_feedback(attempt.download.folder)
            except (Undeliverable, Damaged) as why:
                missed.append(f"{result.member.label}: {why}")
        if grades_name and sheet:
            add(grades_name, sheet)
        is_empty = not archive.filelist
    if is_empty:
        path.unlink()
    return missed


def _graded_file(parts: list[Part], answer: str) -> File | None:
    files = {part.own_name or part.node.name: part.node for part in parts if isinstance(part.node, File)}
    holding = (name for name in files if source_name(name) == answer or answer.startswith(f"{stem(name)}/"))
    others = (name for name in files if is_source(name) or is_archive(name))
    return files.get(next(holding, None) or next(others, ""))
