"""All that a language must offer to be marked: a Program, whose runs give a trace and an Ending."""

from typing import NamedTuple, Protocol

from grader.core.fuel import Allowance
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Code, Stop

BAD_MOVES = (
    Stop.WRONG_ITEM,
    Stop.NO_SUCH_ITEM,
    Stop.SAME_STACK,
    Stop.WRONG_NUMBER,
    Stop.UNKNOWN_LABEL,
    Stop.WRONG_SHAPE,
)
"""A printed or returned move that cannot be made."""

_STOPS_BY_CODE = {
    Code.EMPTY_POP: (Stop.EMPTY_POP, Stop.EMPTY_PEEK),
    Code.UNKNOWN_ITEM: (Stop.UNKNOWN_ITEM,),
    Code.NOT_A_STACK_OPERATION: (Stop.NOT_A_STACK_OPERATION,),
    Code.WRONG_ANSWER: (*BAD_MOVES, Stop.WRONG_RESULT, Stop.REJECTED),
    Code.EXCEPTION: (Stop.EXCEPTION, Stop.FAULT, Stop.NO_MODULE, Stop.NO_INPUT, Stop.NO_FILE, Stop.NO_SYSTEM),
    Code.RECURSION_LIMIT: (Stop.RECURSION,),
    Code.STEP_LIMIT: (Stop.FUEL, Stop.OPERATIONS),
    Code.MEMORY_LIMIT: (Stop.MEMORY,),
    Code.TIME_LIMIT: (Stop.BLOCKED,),
    Code.ABORTED: (Stop.EXIT, Stop.CRASH, Stop.FORGERY, Stop.DISMISSED),
    Code.SYNTAX_ERROR: (Stop.SYNTAX_ERROR,),
    Code.MISSING_FUNCTION: (Stop.NO_FUNCTION, Stop.NO_METHOD, Stop.SEVERAL_FILES),
    Code.WRONG_SIGNATURE: (Stop.WRONG_SIGNATURE,),
    Code.EXERCISE_ERROR: (Stop.COURSE_FAULT,),
}
_CODES = {stop: code for code, stops in _STOPS_BY_CODE.items() for stop in stops}


class Place(NamedTuple):
    file: str
    line: int


class Total(NamedTuple):
    """How many moves the code says that it made."""

    moves: float
    n: float | None = None
    """For how many items, if it says that too."""


class Output(NamedTuple):
    """What a run printed. It is only ever shown."""

    tail: str = ""
    written: int = 0
    first_other_line: str = ""
    """The first line before any move."""
    near_miss: str = ""
    """The first line that named two stacks and was not a move."""
    is_input_unread: bool = False
    has_input_run_out: bool = False
    """Whether a program asked for more input after a move."""


class CourseError(NamedTuple):
    """An error that was raised inside a driver or a provided file."""

    place: Place | None
    """None if the language cannot tell where it was raised, so that it may have been in the student's code."""
    is_plainly_the_students: bool
    """As when the course's file raised it on purpose, or used something that the student has not defined."""


class Ending(NamedTuple):
    """How one run ended."""

    stop: Stop
    subject: str = ""
    """A name that it is about: a stack's, a module's, a function's."""
    detail: str = ""
    """An error's text, or the thing that was wrong."""
    place: Place | None = None
    """The student's line, where the language knows it without watching."""
    total: Total | None = None
    output: Output = Output()
    course_error: CourseError | None = None
    skipped: tuple["Ending", ...] = ()
    """Each error that loading went on in spite of, such as that of a top-level statement."""
    has_lost_operations: bool = False
    """Whether the run was cut off before it could send its last operations."""

    @property
    def code(self) -> Code | None:
        return _CODES.get(self.stop)


class Program(Protocol):
    """One way to run a submission, as it was written. No run's result depends on the runs before it.

    A run that the clock stops raises GraderError, since that says nothing about the code.
    """

    def load(self) -> Ending | None:
        """Get ready to run, once. Returns why no case can be run in this way, if none can."""

    def run(self, case: Case, listener: Listener, allowed: Allowance) -> Ending: ...

    def close(self) -> None:
        """Let go of whatever is running. A later run starts afresh."""
