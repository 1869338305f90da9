"""Runs one submission's cases, and turns whatever stops a guest into an ending.

A trap loses all that the guest had not yet sent, and sending everything at once is slow. So each case is first tried
*quickly*: it sends its trace in batches, and gets only a slice of its fuel for each batch. Nearly every case ends
there. One that traps is run again *carefully* in a new instance: with all its fuel, saying which top-level statement
it is in, and sending operations one by one from where the quick try fell silent. Runs repeat exactly, so the second
sees what the first lost.
"""

from typing import NamedTuple

from grader.errors import GraderError
from grader.exercise.model import Call, Case, Exercise
from grader.report import Code, Frame
from grader.sandbox.attempt import (
    MOST_WARNINGS,
    TRAP_ENDINGS,
    Allowance,
    Attempt,
    Listener,
    allowance,
    extra_seconds,
    is_abrupt,
)
from grader.sandbox.instance import SLOWEST_MACHINE, Deadline, Instance, Reason, prepare
from grader.sandbox.messages import Decoder, Ending, Observation

_MOST_SKIPPED_STATEMENTS = 8
_PROBE_FUEL = 200_000_000
_PROBE_OPERATIONS = 10_000


class Variation(NamedTuple):
    """A change to the call or to the code, tried only as evidence for feedback."""

    call: Call | None = None
    repair: int | None = None


def submission_deadline(exercise: Exercise) -> Deadline:
    """The backstop for a whole submission, which starts once the image is loaded."""
    prepare()
    return Deadline(_allowed_seconds(exercise))


def longest_wait(exercise: Exercise) -> float:
    """A process that has spent longer than this on one submission has hung."""
    return _allowed_seconds(exercise) * (SLOWEST_MACHINE + 1)


def _allowed_seconds(exercise: Exercise) -> float:
    return exercise.limits.submission_seconds + sum(extra_seconds(exercise.limits, case) for case in exercise.cases)


class Session:
    """Use it in a `with` block. No instance is ever shared between two sessions."""

    def __init__(self, files: dict[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self.exercise = exercise
        self.warnings: dict[Frame, Ending] = {}
        """Top-level statements that failed, by where they are."""
        self.files = files
        self.deadline = deadline
        self._guest: Instance | None = None
        self._skipped: list[tuple[str | None, int]] = []

    def __enter__(self) -> "Session":
        return self

    def __exit__(self, *_: object) -> None:
        self.discard_instance()

    @property
    def is_fresh(self) -> bool:
        return self._guest is None

    def discard_instance(self) -> None:
        if self._guest:
            self._guest.close()
        self._guest = None

    def run(self, case: Case, listener: Listener) -> Ending:
        """Run a case for marks."""
        attempt, ending = self._attempt(case, listener)
        kept_moving = ending is TRAP_ENDINGS[Reason.FUEL] and attempt.had_all_its_fuel and attempt.operations > 0
        if is_abrupt(ending) and not kept_moving and ending is not TRAP_ENDINGS[Reason.CLOCK]:
            attempt, ending = self._run_carefully(case, listener, attempt.operations)
        for warning in attempt.warnings:
            self._warn(warning)
        if ending is TRAP_ENDINGS[Reason.CRASH]:
            self._require_working_image(case)
        return ending

    def _run_carefully(self, case: Case, listener: Listener, heard: int) -> tuple[Attempt, Ending]:
        while True:
            attempt, ending = self._attempt(case, listener, careful=True, announce=True, watch=["eager", heard])
            file, number, line = attempt.statement
            if not (file and is_abrupt(ending)):
                return attempt, ending
            ending = ending._replace(frames=(Frame(file, max(line, 1), ""),))
            if len(self._skipped) == _MOST_SKIPPED_STATEMENTS:
                return attempt, ending
            self._skipped.append((file, number))
            self._warn(ending)

    def _warn(self, warning: Ending) -> None:
        if warning.frames and len(self.warnings) < MOST_WARNINGS:
            self.warnings.setdefault(warning.frames[-1], warning)

    def probe(self, case: Case, listener: Listener, variation: Variation) -> Ending:
        """Try a variation quickly. It earns nothing and leaves no warning."""
        call = variation.call or self.exercise.call
        # Dozens may be tried, and a changed program can easily be endless, so each gets a small allowance.
        allowed = allowance(self.exercise.limits._replace(fuel=_PROBE_FUEL, operations=_PROBE_OPERATIONS), case)
        return self._attempt(case, listener, allowed=allowed, repair=variation.repair, arguments=call.arguments)[1]

    def watch_steps(self, case: Case, first: int, last: int, *, then_stop: bool) -> Observation:
        """Run a case again to learn where each of these operations came from."""
        attempt, _ = self._attempt(case, None, then_stop, careful=True, watch=["steps", first, last])
        return attempt.observation or Observation()

    def watch_spin(self, case: Case, first: int) -> Observation:
        """Run a case again to learn where it is stuck, or where it dies, after so many operations."""
        attempt, _ = self._attempt(case, None, True, careful=True, watch=["spin", first])
        return attempt.observation or Observation()

    def _attempt(
        self,
        case: Case,
        listener: Listener | None,
        stop_when_seen: bool = False,
        allowed: Allowance | None = None,
        **options: object,
    ) -> tuple[Attempt, Ending]:
        exercise = self.exercise
        request: dict[str, object] = {
            "function": exercise.call.function,
            "arguments": exercise.call.arguments,
            "stacks": exercise.stacks,
            "start": case.puzzle.start,
            "n": case.n,
            "skip": self._skipped,
            "careful": False,
            **options,
        }
        if not self._guest:
            self._guest = Instance(exercise.limits.memory_mb * 2**20)
            request["files"] = self.files
        decoder = Decoder(self.files, len(exercise.stacks), case.n)
        attempt = Attempt(allowed or allowance(exercise.limits, case), decoder, listener, stop_when_seen)
        ending = attempt.make(self._guest, request, self.deadline)
        if attempt.spoilt_the_guest or ending.code in (Code.MEMORY_LIMIT, Code.MISSING_FUNCTION):
            self.discard_instance()
        return attempt, ending

    def _require_working_image(self, case: Case) -> None:
        """A crash is the student's only if code that does nothing does not crash too."""
        idle = {"solution.py": f"def {self.exercise.call.function}(*arguments): pass"}
        with Session(idle, self.exercise, Deadline(self.exercise.limits.case_seconds)) as session:
            if session._attempt(case, None)[1].code:
                raise GraderError("the sandbox is damaged: delete its cache folder and try again")
