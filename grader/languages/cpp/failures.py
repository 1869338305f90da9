"""Why a submission gives no module, besides a limit, which is a Refused."""

from grader.core.program import Ending


class CallDoesNotFit(Exception):
    """The student's code compiles, but cannot be called as the exercise asks."""


class Broken(Exception):
    """Every case ends in this way."""

    def __init__(self, ending: Ending) -> None:
        self.ending = ending
