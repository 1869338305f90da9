"""All that the host and Python's guest say to each other.

The host sends a Request as JSON. The guest sends messages: a piece of trace, then optionally a line feed and one note,
which is a JSON object with a single key.
"""

from typing import TypedDict

from grader.core.words import Word
from grader.exercise.answers import Reading
from grader.exercise.terms import Expression

MOST_WARNINGS = 10


class Files(TypedDict):
    students: dict[str, str]
    provided: dict[str, str]
    driver: tuple[str, str] | None
    """Its name and its text."""
    main: str
    """What the student's file should be called."""
    names: tuple[str, ...]
    """What it should define."""
    function: str
    """The function or method that the call leads to, if there is a call."""


class Request(TypedDict, total=False):
    files: Files
    """Only in an instance's first request."""

    as_program: bool
    """Run the file as `__main__`, and make the call in place of its own."""
    skip: list[tuple[str, int]]
    """Top-level statements that never end, by file and number."""
    only_load: bool
    """Stop short of the case itself, and say which top-level statement is running meanwhile."""

    call: Expression
    stdin: str
    """For a script. With neither this nor a call, there is a driver."""
    reading: Reading
    start: tuple[tuple[int, ...], ...]
    n: int
    target_moves: int
    batch: int

    # The rest are an inspector's.
    outline: bool
    watch: tuple[str, int, int]
    """A focus, and two places in the trace."""
    list_edits: bool
    patches: list[tuple[str, int, int, str]]
    """Edits to make first: a file, from one of its bytes to another, and the new text."""
    most_steps: int
    """How many calls and turns of loops the run may take."""


class Note(Word):
    END = "end"
    STATEMENT = "statement"

    # The rest are for an inspector.
    OUTLINE = "outline"
    RECORD = "record"
    EDITS = "edits"
