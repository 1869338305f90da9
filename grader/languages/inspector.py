"""The facts that a language can supply about a submission. Feedback reasons about them, once for all languages.

No run of an Inspector's earns anything. Only an exercise's `requires` lets its facts touch a score.
"""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from grader.core.fuel import Allowance, allowance
from grader.core.program import Ending, Place
from grader.core.puzzle import Case, Limits
from grader.core.trace import Listener
from grader.core.words import Cause, Way, Word
from grader.languages.calls import Call, Moment

if TYPE_CHECKING:
    from grader.exercise.calls import Call as ExerciseCall

STALL_FUEL = 600_000_000
"""Code that is known to be stuck is followed only for this long."""
_TRIAL_FUEL = 150_000_000
_TRIAL_OPERATIONS = 10_000
_TRIAL_STEPS_PER_MOVE = 300


class Focus(Word):
    """What a watched run is to find out."""

    STEPS = "steps"
    """Where each operation from `first` up to `last` came from; or else where the run ended, with any clue."""
    STALL = "stall"
    """Where the code is stuck after `first` operations, and what it still runs. No operation up to `last` is lost."""
    COVERAGE = "coverage"
    """Which statements run at all."""
    REQUIREMENTS = "requirements"
    """Its recursions, and the loops and libraries that it uses."""


class StatementKind(Word):
    MOVE = "move"
    """One that seems to make or state a move."""
    LOOP = "loop"
    LEAVE = "leave"
    """A `return`, `break` or `continue`."""
    OTHER = "other"


class Parameter(NamedTuple):
    name: str
    declared: str
    """As it is written, with any type."""
    is_stack: bool | None = None
    """None in a language whose parameters have no types."""


class Function(NamedTuple):
    """Or a class; or the top level of a file, which has no name."""

    name: str
    place: Place
    owner: str = ""
    """Its class."""
    parameters: tuple[Parameter, ...] = ()
    mentions: frozenset[str] = frozenset()
    """The names of the functions and methods that it may call."""
    has_condition: bool = False
    is_class: bool = False
    is_reachable: bool = True
    """False for one that is private, or is written inside a function or a block."""
    replaced_on: int = 0
    """The line that last gives its name another value, if any does."""


class Statement(NamedTuple):
    """Statements are numbered in the order in which they are written, through all functions."""

    kind: StatementKind
    place: Place
    function: int
    guard: int
    """The number of the branch or loop that it is in, or -1."""
    block: int
    """The same for statements that follow one another."""


class Outline(NamedTuple):
    functions: tuple[Function, ...] = ()
    statements: tuple[Statement, ...] = ()


class Watch(NamedTuple):
    focus: Focus
    first: int = 0
    last: int = 0
    """These two are places in the trace. `Focus` says what they mean."""
    stops: bool = False
    """Whether the rest of the run, after `last`, is of no interest."""
    is_for_cause: bool = False
    """Whether edits are likely to be asked for next."""


class Clue(NamedTuple):
    """A cause that only this language has, and that shows without any experiment."""

    cause: Cause
    place: Place | None = None
    subject: str = ""
    detail: str = ""
    """Takes the place of the ending's own."""


class Recursion(NamedTuple):
    """What a run saw of one function that was called while it was running. Those calls are its inner ones."""

    function: Place
    place: Place
    """Of the first inner call."""
    depth: int
    """One more than the most inner calls, of any function, that were in progress as it was called."""
    calls: int
    """The most inner calls in one descent, once the case itself had begun."""
    descents: int
    """How many differed in their arguments. A descent is an outermost call with all its inner ones."""
    arguments: int
    operations: int
    """How many were made during inner calls."""
    gathered: int
    """Roughly how many values its calls returned, yielded or stored."""


class Record(NamedTuple):
    """What a watched run showed. Which fields are filled depends on the focus."""

    ending: Ending
    calls: tuple[Call, ...] = ()
    steps: tuple[Moment, ...] = ()
    last: Moment = Moment()
    """Where the code was when the watch ended."""
    ran: frozenset[int] = frozenset()
    """The numbers of statements."""
    clue: Clue | None = None
    needed: str = ""
    """A global that the code needs, and that a failed top-level statement would have set."""
    recursions: tuple[Recursion, ...] = ()
    loop: Place | None = None
    """The first in the code that the run used."""
    library: Place | None = None
    """The first import of one that that code depends on."""
    warnings: tuple[Clue, ...] = ()
    """What a compiler suspects, in the statements that ran. Any of it may have nothing to do with the failure."""


class Edit(NamedTuple):
    """A small change to the code, which would undo a mistake of this kind."""

    cause: Cause
    place: Place
    patches: tuple[tuple[int, int, str], ...] = ()
    """Only the language itself reads these."""
    is_reached: bool = True
    """Whether the failing run came to it."""


class Change(NamedTuple):
    """A change to the call, the code or the reading of the answer, tried only as evidence."""

    call: "ExerciseCall | None" = None
    edits: tuple[Edit, ...] = ()
    by: Way | None = None
    """Read the answer in this way, taking whatever looks like a move."""


class Trial(NamedTuple):
    ending: Ending
    fuel_spent: int = 0


class Inspector(Protocol):
    """Of one Program. Runs repeat exactly, so a watched run sees what the marked one did."""

    def outline(self) -> Outline: ...

    def watch(self, case: Case, watch: Watch, listener: Listener | None = None) -> Record | None:
        """None if the code cannot be followed."""

    def edits(self, case: Case) -> tuple[Edit, ...]:
        """Those that might repair a failing case, the likeliest first."""

    def trial(self, case: Case, listener: Listener, change: Change) -> Trial: ...


def called_function(outline: Outline, call: "ExerciseCall | None") -> Function | None:
    """The one that the exercise's call leads to, or a script's `main`. Of several, the last that fits best."""
    if not call:
        return next((each for each in outline.functions if each.name == "main"), None)
    is_method = call.function not in call.names
    named = [each for each in outline.functions if each.name == call.function and bool(each.owner) == is_method]
    return min(reversed(named), key=lambda each: abs(len(each.parameters) - len(call.arguments)), default=None)


def trial_allowance(limits: Limits, case: Case) -> Allowance:
    """Hundreds of changes may be tried, and a changed program can easily be endless."""
    return allowance(limits._replace(fuel=_TRIAL_FUEL, operations=_TRIAL_OPERATIONS), case)


def trial_steps(case: Case) -> int:
    """A trial is cut short after this many steps, which spares it a trap. Each language counts its own kind."""
    return _TRIAL_STEPS_PER_MOVE * (case.target_moves + 3)
