"""The report on one submission. schemas/report.json describes the same thing as data."""

from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from grader.core.puzzle import Position
from grader.core.words import Cause, Code, Word

SCHEMA_VERSION = 1
SELF_CHECK_REPLAY_STEPS = 9000
"""How many steps of a replay get their lines when one submission is checked by itself. A class has far fewer."""
_SCALARS = frozenset((str, int, float, bool))


class Status(Word):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not-run"
    GRADER_ERROR = "grader-error"


class CaseStatus(Word):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


class Severity(Word):
    ERROR = "error"
    WARNING = "warning"


@dataclass(frozen=True)
class Frame:
    """A call in progress in the student's code, and the line it has reached."""

    file: str
    line: int
    call: str
    folded: int = 0
    """How many deeper calls are left out between this frame and the next."""


@dataclass(frozen=True)
class Finding:
    code: Code
    severity: Severity
    message: str
    n: int | None = None
    move: int | None = None
    file: str | None = None
    line: int | None = None
    cause: Cause | None = None
    cause_file: str | None = None
    cause_line: int | None = None
    """Where the mistake is, which is often not where the rule broke."""
    source: str | None = None
    calls: tuple[Frame, ...] = ()
    before: dict[str, tuple[int, ...]] | None = None
    actual: dict[str, tuple[int, ...]] | None = None
    expected: dict[str, tuple[int, ...]] | None = None
    rule: str | None = None
    hint: str | None = None


@dataclass(frozen=True)
class Checks:
    rules: bool | None = None
    final_state: bool | None = None
    optimal: bool | None = None


@dataclass(frozen=True)
class CaseReport:
    """A hidden case fills in only its status and points."""

    n: int | None
    status: CaseStatus
    score: float
    max_score: float
    hidden: bool = False
    code: Code | None = None
    checks: Checks = field(default_factory=Checks)
    moves: int | None = None
    optimal_moves: int | None = None
    move_budget: int | None = None
    pushes: int | None = None
    pops: int | None = None


class Step(NamedTuple):
    """Where one operation came from."""

    call: int
    """Its place among the replay's calls, or -1 where that is not known."""
    line: int


class CallInProgress(NamedTuple):
    """A call of one of the student's functions, as a replay shows it."""

    caller: int
    """-1 for the outermost."""
    callers_line: int
    file: str
    text: str


class Replay(NamedTuple):
    """One case as the judge saw it, for a page to play. Operations are numbered from the start of the whole trace."""

    case: int
    """Its place among the report's cases."""
    first: int
    """How many operations are left out before these."""
    start: Position
    operations: str
    total: int
    """How many the whole trace has."""
    moves: list[int] | None
    """How many have been made at the start and after each operation. None if each pair of operations is a move."""
    first_placed: int
    steps: list[Step]
    """For the operations from `first_placed` on. Lines are dear, so they may cover only a part, or nothing."""
    calls: list[CallInProgress]
    mark: int | None
    """The operation that is the first bad or wasted move."""
    moment: int
    """After how many operations the stacks are as the finding shows them, or else the case is over."""
    message: str
    frames: tuple[Frame, ...]
    """The calls that the finding shows."""


@dataclass(frozen=True)
class Report:
    exercise: str
    submission: str
    status: Status
    score: float | None
    """None for a grader error, which is never a zero."""
    max_score: float
    findings: tuple[Finding, ...] = ()
    cases: tuple[CaseReport, ...] = ()
    notes: tuple[str, ...] = ()
    printed: str = ""
    # What follows serves the replay page, and is no part of the stored report.
    stacks: tuple[str, ...] = field(default=(), compare=False, repr=False)
    sources: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    replays: tuple[Replay, ...] = field(default=(), compare=False, repr=False)

    @property
    def headline(self) -> Finding | None:
        return self.findings[0] if self.findings else None

    def to_dict(self) -> dict[str, Any]:
        """The report as plain data, as the JSON and YAML formats hold it."""
        stored = {key: value for key, value in vars(self).items() if key not in ("stacks", "sources", "replays")}
        return {"schema_version": SCHEMA_VERSION, **plain(stored)}


def plain(value: Any) -> Any:
    if value is None or type(value) in _SCALARS:
        return value
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return {key: plain(item) for key, item in (value if isinstance(value, dict) else vars(value)).items()}
