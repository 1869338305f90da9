"""All that the host and a guest say to each other. Both import this, so it imports nothing of the grader's.

The host sends a Request as JSON. The guest sends messages: a piece of trace, then optionally a line feed and one note,
which is a JSON object with a single key. A trace has one character for each operation, since any language can make
that, and a string is the one thing that crosses the boundary quickly.
"""

from enum import Enum
from typing import TypedDict

MAX_STACKS = 8
UNKNOWN_ITEM = 0
"""Stands for anything that is not one of the puzzle's items."""
FIRST_POP = 32
FIRST_PUSH = FIRST_POP + MAX_STACKS
MOST_WARNINGS = 10


def pop(stack: int) -> str:
    return chr(FIRST_POP + stack)


def push(stack: int, item: int) -> str:
    return chr(FIRST_PUSH + MAX_STACKS * item + stack)


class Word(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Request(TypedDict, total=False):
    files: dict[str, str]
    """Only in an instance's first request."""
    function: str
    arguments: tuple[int | None, ...]
    stacks: tuple[str, ...]
    start: tuple[tuple[int, ...], ...]
    n: int
    skip: list[tuple[str | None, int]]
    """Top-level statements to leave out, by file and number."""
    watch: "tuple[Watch, int, int]"
    """How to watch the operations after the first number, up to the second. Without it, the run is a quick try."""
    edit: int
    list_edits: bool


class Watch(Word):
    EAGERLY = "eagerly"
    STEPS = "steps"
    STALL = "stall"


class Note(Word):
    END = "end"
    WARNING = "warning"
    STATEMENT = "statement"
    CALLING = "calling"
    SEEN = "seen"


class Stop(Word):
    """How a run ended."""

    RETURNED = "returned"
    EMPTY_POP = "empty-pop"
    EMPTY_PEEK = "empty-peek"
    UNKNOWN_ITEM = "unknown-item"
    NOT_A_STACK_OPERATION = "not-a-stack-operation"
    EXCEPTION = "exception"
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
    GENERATOR_NOT_RUN = "generator-not-run"
    METHOD_NOT_CALLED = "method-not-called"
    REFILLS_SOURCE = "refills-source"
    TOP_AT_INDEX_ZERO = "top-at-index-zero"
    RESERVED_WORD = "reserved-word"
    PYTHON_2 = "python-2"
    OTHER_NAME = "other-name"
    METHOD_IN_CLASS = "method-in-class"
    NOT_AVAILABLE = "not-available"
