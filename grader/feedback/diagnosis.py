"""A cause, with what its hint needs to know."""

from typing import NamedTuple

from grader.core.program import Place
from grader.core.words import Cause
from grader.feedback.idle import MoveLine


class Diagnosis(NamedTuple):
    cause: Cause
    place: Place | None = None
    subject: str = ""
    are_moves_right: bool | None = None
    """For moves that are given in another way than is asked."""
    idle: MoveLine | None = None
    """A line that would make a move, and never ran."""
    is_alone: bool = True
