"""All that the host and a guest say to each other. Both import this, so it imports nothing of the grader's.

The host sends a Request as JSON. The guest sends messages: a piece of trace, then optionally a line feed and one note,
which is a JSON object with a single key. A trace has one character for each operation, since any language can make
that, and a string is the one thing that crosses the boundary quickly.
"""

from enum import Enum
from itertools import pairwise
from typing import Any, TypedDict

MAX_STACKS = 8
UNKNOWN_ITEM = 0
"""Stands for anything that is not one of the puzzle's items."""
FIRST_POP = 32
FIRST_PUSH = FIRST_POP + MAX_STACKS
MOST_WARNINGS = 10
BATCH = 4096
"""How many operations a guest gathers before it sends them."""


def pop(stack: int) -> str:
    return chr(FIRST_POP + stack)


def push(stack: int, item: int) -> str:
    return chr(FIRST_PUSH + MAX_STACKS * item + stack)


def push_codes(stack: int, size: int) -> dict[int, str]:
    first = ord(push(stack, 1))
    return dict(enumerate(map(chr, range(first, first + MAX_STACKS * size, MAX_STACKS)), 1))


class Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class LanguageName(Word):
    PYTHON = "python"
    CPP = "cpp"

    @property
    def title_case(self) -> str:
        return "C++" if self is LanguageName.CPP else "Python"


class Way(Word):
    """How an answer is given."""

    STACKS = "stacks"
    PRINTING = "printing"
    RETURNING = "returning"


class Requirement(Word):
    RECURSION = "recursion"
    NO_RECURSION = "no-recursion"
    NO_LOOPS = "no-loops"
    NO_IMPORTS = "no-imports"


class Term(Word):
    """The first element of an Expression, and what follows it."""

    CALL = "call"  # The callee, the arguments, and (keyword, argument) pairs.
    ATTRIBUTE = "attribute"  # An expression, and a name.
    NAME = "name"
    STACK = "stack"  # Its number.
    VALUE = "value"
    LIST = "list"
    TUPLE = "tuple"
    DICT = "dict"  # The keys, and the values.
    FORMULA = "formula"  # The host makes it a value before sending it.


Expression = tuple[Any, ...]


class Reading(TypedDict, total=False):
    """How to read the answer."""

    by: Way
    labels: tuple[str, ...]
    pattern: str
    move: str
    total: str
    """These two are regular expressions for a line with single spaces, or empty."""
    returns_total: bool
    is_loose: bool
    """For feedback: take whatever looks like a move."""


class Files(TypedDict):
    students: dict[str, str]
    provided: dict[str, str]
    driver: tuple[str, str] | None
    """Its name and its text."""
    main: str
    """What the student's file should be called."""
    names: tuple[str, ...]
    """What it should define."""


class Request(TypedDict, total=False):
    files: Files
    """Only in an instance's first request."""
    call: Expression
    stdin: str
    """For a script. With neither this nor a call, there is a driver."""
    reading: Reading
    start: tuple[tuple[int, ...], ...]
    n: int
    is_small: bool
    """Whether the case can afford to be followed line by line."""
    skip: list[tuple[str | None, int]]
    """Top-level statements to leave out, by file and number."""
    watch: "tuple[Watch, int, int]"
    """How to watch the operations after the first number, up to the second. A careful run watches eagerly."""
    patches: list[tuple[str, int, int, str]]
    """Edits to make first: a file, from one of its bytes to another, and the new text."""
    most_steps: int
    """For a run that only has to show whether the code works: how many calls and turns of loops it may take."""
    survey: bool
    """Note which lines run. If true, list the small edits too."""


class Watch(Word):
    EAGERLY = "eagerly"
    STEPS = "steps"
    STALL = "stall"
    REPEATS = "repeats"
    REQUIREMENTS = "requirements"


class Blocker(Word):
    """What kept a line from running."""

    CONDITION = "condition"
    LEAVES = "leaves"
    NOT_CALLED = "not-called"
    STOPS = "stops"


class Note(Word):
    END = "end"
    WARNING = "warning"
    STATEMENT = "statement"
    COMPILED = "compiled"
    CALLING = "calling"
    SEEN = "seen"
    SURVEY = "survey"
    PRINT_FAILED = "print-failed"


class Stop(Word):
    """How a run ended."""

    RETURNED = "returned"
    EMPTY_POP = "empty-pop"
    EMPTY_PEEK = "empty-peek"
    UNKNOWN_ITEM = "unknown-item"
    NOT_A_STACK_OPERATION = "not-a-stack-operation"
    EXCEPTION = "exception"
    FAULT = "fault"
    NO_MODULE = "no-module"
    NO_INPUT = "no-input"
    NO_FILES = "no-files"
    NO_THREADS = "no-threads"
    NO_SYSTEM = "no-system"
    RECURSION = "recursion"
    MEMORY = "memory"
    EXIT = "exit"
    SYNTAX_ERROR = "syntax-error"
    NO_FUNCTION = "no-function"
    FUNCTION_REPLACED = "function-replaced"
    FUNCTION_OUT_OF_REACH = "function-out-of-reach"
    WRONG_SIGNATURE = "wrong-signature"
    NO_METHOD = "no-method"
    WRONG_ITEM = "wrong-item"
    WRONG_NUMBER = "wrong-number"
    UNKNOWN_LABEL = "unknown-label"
    WRONG_SHAPE = "wrong-shape"
    WRONG_RESULT = "wrong-result"
    REJECTED = "rejected"
    REPEATS = "repeats"
    COURSE_FAULT = "course-fault"
    # Only the host can say these.
    FUEL = "fuel"
    OPERATIONS = "operations"
    BLOCKED = "blocked"
    CRASH = "crash"
    FORGERY = "forgery"
    DISMISSED = "dismissed"


HOSTS_OWN = (Stop.FUEL, Stop.OPERATIONS, Stop.BLOCKED, Stop.CRASH, Stop.FORGERY, Stop.DISMISSED)


class Cause(Word):
    """Why it went wrong, where the evidence says."""

    SWAPPED_DESTINATION = "swapped-destination"
    PARITY = "parity"
    MISSING_BASE_CASE = "missing-base-case"
    N_NEVER_SHRINKS = "n-never-shrinks"
    BASE_CASE_SKIPS_DISK = "base-case-skips-disk"
    WRONG_STACKS_IN_CALL = "wrong-stacks-in-call"
    PARAMETER_ORDER = "parameter-order"
    SMALL_N_ONLY = "small-n-only"
    PRINTS_ONLY = "prints-only"
    RETURNS_MOVES = "returns-moves"
    USES_STACKS = "uses-stacks"
    OTHER_WORDING = "other-wording"
    IGNORES_INPUT = "ignores-input"
    GENERATOR_NOT_RUN = "generator-not-run"
    METHOD_NOT_CALLED = "method-not-called"
    REFILLS_SOURCE = "refills-source"
    TOP_AT_INDEX_ZERO = "top-at-index-zero"
    RESERVED_WORD = "reserved-word"
    PYTHON_2 = "python-2"
    OTHER_NAME = "other-name"
    METHOD_IN_CLASS = "method-in-class"
    NOT_AVAILABLE = "not-available"
    BASE_CASE_NOT_REACHED = "base-case-not-reached"
    WRONG_STACK = "wrong-stack"
    WRONG_VARIABLE = "wrong-variable"
    UNSET_NAME = "unset-name"
    WRONG_NUMBER = "wrong-number"
    WRONG_CONDITION = "wrong-condition"
    WRONG_OPERATION = "wrong-operation"
    MISSING_STEP = "missing-step"
    EXTRA_STEP = "extra-step"
    STEP_ORDER = "step-order"
    INDENTATION = "indentation"
    RESULT_UNUSED = "result-unused"
    MOVE_NEVER_RUNS = "move-never-runs"
    OWN_STACKS = "own-stacks"
    EXTRA_PARAMETER = "extra-parameter"
    MISSING_PARAMETER = "missing-parameter"
    TRANSCRIPT = "transcript"
    MARKDOWN = "markdown"
    ODD_CHARACTER = "odd-character"
    PASSED_BY_VALUE = "passed-by-value"
    TOP_WITHOUT_POP = "top-without-pop"


def recursion_cause(numbers: list[list[float]]) -> Cause | None:
    """Given the numbers among the arguments of each of 50 calls in a row."""
    # Only a function with one number among its arguments leaves no doubt about which of them is n.
    if len(sizes := [found[0] for found in numbers if len(found) == 1]) < 50:
        return None
    steps = [after - before for before, after in pairwise(sizes)]
    if max(steps) < 0 and sizes[-1] < 0:
        return Cause.MISSING_BASE_CASE
    return Cause.N_NEVER_SHRINKS if min(steps) >= 0 and sizes[-1] > 0 else None
