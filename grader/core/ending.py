"""How one run of a program ended, and what was seen of it. Only having returned can earn marks."""

from typing import NamedTuple

from grader.core.protocol import Blocker, Cause, Requirement, Stop
from grader.core.report import CallInProgress, Code, Frame

BAD_MOVES = (Stop.WRONG_ITEM, Stop.WRONG_NUMBER, Stop.UNKNOWN_LABEL, Stop.WRONG_SHAPE)
_CODES = {
    Code.EMPTY_POP: (Stop.EMPTY_POP, Stop.EMPTY_PEEK),
    Code.UNKNOWN_ITEM: (Stop.UNKNOWN_ITEM,),
    Code.NOT_A_STACK_OPERATION: (Stop.NOT_A_STACK_OPERATION,),
    Code.EXCEPTION: (
        Stop.EXCEPTION,
        Stop.FAULT,
        Stop.NO_MODULE,
        Stop.NO_INPUT,
        Stop.NO_FILES,
        Stop.NO_THREADS,
        Stop.NO_SYSTEM,
    ),
    Code.RECURSION_LIMIT: (Stop.RECURSION,),
    Code.STEP_LIMIT: (Stop.FUEL, Stop.OPERATIONS, Stop.REPEATS),
    Code.MEMORY_LIMIT: (Stop.MEMORY,),
    Code.TIME_LIMIT: (Stop.BLOCKED,),
    Code.ABORTED: (Stop.EXIT, Stop.CRASH, Stop.FORGERY, Stop.DISMISSED),
    Code.SYNTAX_ERROR: (Stop.SYNTAX_ERROR,),
    Code.MISSING_FUNCTION: (Stop.NO_FUNCTION, Stop.FUNCTION_REPLACED, Stop.FUNCTION_OUT_OF_REACH, Stop.NO_METHOD),
    Code.WRONG_ANSWER: (*BAD_MOVES, Stop.WRONG_RESULT, Stop.REJECTED),
    Code.EXERCISE_ERROR: (Stop.COURSE_FAULT,),
    Code.WRONG_SIGNATURE: (Stop.WRONG_SIGNATURE,),
}
_CODE_OF = {stop: code for code, stops in _CODES.items() for stop in stops}


class Output(NamedTuple):
    tail: str = ""
    written: int = 0


class Place(NamedTuple):
    file: str
    line: int


class Edit(NamedTuple):
    """A small change to the code, which would undo a mistake of this kind."""

    cause: Cause
    place: Place
    patches: tuple[tuple[int, int, str], ...] = ()
    is_reached: bool = True
    """Whether the run that was surveyed came to it."""


class MoveLine(NamedTuple):
    """A line that makes a move, and what kept it from running if anything did."""

    place: Place
    blocker: Blocker | None
    blockers_line: int


class Survey(NamedTuple):
    edits: tuple[Edit, ...] = ()
    """The likeliest first."""
    moves: tuple[MoveLine, ...] = ()


class Miss(NamedTuple):
    requirement: Requirement
    frames: tuple[Frame, ...]


class Ending(NamedTuple):
    stop: Stop
    subject: str = ""
    """A name that it is about: a stack's, a module's, a function's."""
    detail: str = ""
    """An error's text, or the thing that was wrong; after a return, the first line that was not a move."""
    cause: Cause | None = None
    frames: tuple[Frame, ...] = ()
    output: Output = Output()
    entry: str | None = None
    """The file that was run."""
    parameters: str = ""
    definition: Place | None = None
    """These two are of the function that was called."""
    mistake: Edit | None = None
    """One that is plain from the code."""
    needed: str = ""
    """A global that the function needs, and that top-level code did not get to set."""
    needed_from_main: bool = False
    candidates: tuple[str, ...] = ()
    """The files that define the function, if there are several."""
    was_started: bool = False
    """Whether loading got as far as the call."""
    is_placed: bool = True
    """False if only a watched run can say where it happened."""
    total: int | None = None
    """The number of moves that the code gave."""
    near_miss: str = ""
    """The first line that named two stacks and was not a move."""
    has_read: bool = True
    """False for a script that never read its input."""
    missed: tuple[Miss, ...] | None = None
    shares_state: bool = False
    """Whether the code could have changed something that a later case would find."""
    is_of_a_print: bool = False
    """For a statement that was passed over."""
    fuel_spent: int = 0
    """Only of a variation."""
    was_long: bool = False
    """Whether the run needed more than a brief allowance."""

    @property
    def code(self) -> Code | None:
        return _CODE_OF.get(self.stop)


class Observation(NamedTuple):
    """Where the code was at the end of a watched stretch, and for a replay also at each operation in it."""

    frames: tuple[Frame, ...] = ()
    output: Output = Output()
    is_final: bool = True
    calls: tuple[CallInProgress, ...] = ()
    places: tuple[tuple[int, int], ...] = ()
    """For each operation, its call and its line."""
