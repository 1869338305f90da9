"""What a course site must say about itself."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from grader.course.sheet.form import Form, Grid
from grader.submission.tree import File, Folder, Node


class Sender(NamedTuple):
    """Who the download says that something is from."""

    key: str
    """The same for all that one person sent to one site, and for nobody else."""
    name: str
    id: str = ""
    """The site's own."""
    other_ids: tuple[str, ...] = ()
    """Other readings of the site's id, where a file's name leaves doubt."""
    public_ids: tuple[str, ...] = ()
    """Those that any sheet might hold: a username, a student number, an email address."""
    group: str = ""


class Moment(NamedTuple):
    """When an attempt was sent. Two can be compared only if they are on the same clock."""

    clock: str
    time: tuple[int, ...]


class Role(Enum):
    WORK = auto()
    TYPED = auto()
    """What was typed into the site's text box, which may be code or just a remark."""
    SITES_OWN = auto()


class Part(NamedTuple):
    """A file or a folder of a download."""

    top: Node
    """What it is, or is in, at the top of the download."""
    node: Node
    sender: Sender | None
    own_name: str = ""
    """What the student called a file, if the site has changed that."""
    role: Role = Role.WORK
    attempt: str = ""
    """Tells a sender's attempts in one download apart."""
    moment: Moment | None = None
    late: bool = False
    doubt: str = ""
    """Why it may not be the student's work at all."""


class Likeness(Enum):
    """How a sender's name compares with the name on the row that has their id."""

    SAME = auto()
    UNCLEAR = auto()
    """One is missing, may be garbled, or shares only some words."""
    DIFFERENT = auto()
    ANOTHERS = auto()


class Feedback(NamedTuple):
    text: str
    page: Callable[[], bytes]
    folder: Folder
    """The download."""
    parts: list[Part]
    """Those of the attempt that was graded."""
    graded: File | None
    """The file among them that holds the answer."""
    group: str
    is_placed: bool
    """False if there is a sheet, and no row of it is theirs."""


class Undeliverable(Exception):
    """The site's upload would miss this student, or might give their feedback to another. The argument says why."""


class Site:
    title: str
    is_loose = False
    """Whether its names are easily matched by chance."""
    writes_family_name_first = False
    keeps_one_attempt = False
    """Then two in one download may really be two files."""
    id_decides_despite: tuple[Likeness, ...] = tuple(Likeness)
    has_feedback_upload = False
    takes_feedback_as_text = False
    upload_advice = ""
    feedback_advice = ""

    @property
    def name(self) -> str:
        """As `--site` has it."""
        return self.title.lower()

    def parts(self, folder: Folder, nodes: list[Node], *, insisted: bool) -> list[Part]:
        """What it recognises among these children of the folder. `insisted` waives any doubt that it is this site."""
        raise NotImplementedError

    def typed_text(self, content: str) -> str:
        """What the student typed, out of a part with that role."""
        return content

    def form(self, grid: Grid) -> Form | None:
        """How to read and fill the sheet, if it is this site's export."""
        return None

    def feedback(self, feedback: Feedback) -> tuple[str, bytes]:
        """One student's file in feedback.zip."""
        raise NotImplementedError

    def grades_in_feedback(self, folder: Folder) -> str | None:
        """The name under which the filled sheet goes in feedback.zip too."""
        return None
