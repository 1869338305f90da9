"""Gathers the parts of the downloads into students, and works out which of each one's attempts may be the newest."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple

from grader.course import names
from grader.course.download.archives import Damaged
from grader.course.sites.site import Moment, Part, Role, Sender, Site
from grader.course.survey import Download, Survey
from grader.submission.model import Refused
from grader.submission.tree import File, Folder

# Copying and unpacking also set a file's time, so only a clear gap says which download is the later.
_CLEAR_GAP_SECONDS = 3600


class Attempt(NamedTuple):
    download: Download
    parts: list[Part]

    @property
    def moment(self) -> Moment | None:
        return self.parts[0].moment

    @property
    def place(self) -> str:
        return self.parts[0].node.path


class Student(NamedTuple):
    """Or a group: whoever the download says that the work is from."""

    site: Site
    sender: Sender
    newest: list[Attempt]
    """More than one if nothing says which of them is the later."""
    older: list[Attempt]
    """Oldest first, as far as is known."""
    sites_own: list[Part]
    """What the site put among their files."""

    @property
    def label(self) -> str:
        return labelled(self.sender.name, self.sender.id)

    @property
    def late(self) -> bool:
        return any(part.late for attempt in self.newest for part in attempt.parts)


def labelled(name: str, student_id: str) -> str:
    return names.shown(f"{name} ({student_id})" if student_id and student_id != name else name)


def gather(survey: Survey) -> tuple[list[Student], list[Part]]:
    """The students, and the parts that are nobody's work."""
    attempts: dict[tuple[Site, str], dict[tuple[int, str], Attempt]] = defaultdict(dict)
    sites_own: dict[tuple[Site, str], list[Part]] = defaultdict(list)
    for number, download in enumerate(survey.downloads):
        for part in download.parts:
            who = download.site, part.sender.key if part.sender else ""
            if part.role is Role.SITES_OWN:
                sites_own[who].append(part)
            else:
                attempts[who].setdefault((number, part.attempt), Attempt(download, [])).parts.append(part)
    students = []
    for who, own in attempts.items():
        newest, older = _by_age(list(own.values()))
        sender = newest[0].parts[0].sender
        assert sender
        students.append(Student(who[0], sender, newest, older, sites_own.get(who, [])))
    return students, [part for parts in sites_own.values() for part in parts]


def _by_age(attempts: list[Attempt]) -> tuple[list[Attempt], list[Attempt]]:
    """The site's own word comes first. Failing that, the times of the files may tell two downloads apart."""
    if len(attempts) == 1:
        return attempts, []
    attempts.sort(key=lambda attempt: attempt.moment.time if attempt.moment else ())
    latest = {attempt.moment.clock: attempt.moment for attempt in attempts if attempt.moment}
    older = [attempt for attempt in attempts if attempt.moment and attempt.moment != latest[attempt.moment.clock]]
    rest = [attempt for attempt in attempts if not attempt.moment or attempt.moment == latest[attempt.moment.clock]]
    if len(rest) == 1:
        return rest, older
    times: dict[str, float] = defaultdict(float)
    for attempt in rest:
        times[attempt.download.folder.path] = max(times[attempt.download.folder.path], _modified(attempt))
    # A zip with no times has 1980 in their place.
    recent = max(times.values()) - _CLEAR_GAP_SECONDS if min(times.values()) > 10**9 else 0
    rest.sort(key=lambda attempt: times[attempt.download.folder.path])
    stale = sum(times[attempt.download.folder.path] < recent for attempt in rest)
    return rest[stale:], older + rest[:stale]


def _modified(attempt: Attempt) -> float:
    times = [0.0]
    with suppress(Refused, Damaged, OSError):
        for node in (part.node for part in attempt.parts):
            files = [file for _, file in node.files()] if isinstance(node, Folder) else [node]
            times += (file.modified for file in files if isinstance(file, File))
    return max(times)
