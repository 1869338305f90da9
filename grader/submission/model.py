"""A submission, or the reason why there is none to run."""

from typing import NamedTuple

from grader.common.text import printable
from grader.core.words import Code


class Refused(Exception):
    """The submission cannot be run."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = printable(message)


class Missing(Refused):
    """A starter has lost the file for the answer."""


class Submission(NamedTuple):
    name: str
    files: dict[str, str]
    refusal: Refused | None = None
    misread: tuple[str, ...] = ()
    """The files in which some bytes could not be read as text."""
