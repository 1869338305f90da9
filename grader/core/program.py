"""What grading and feedback know of a submission, whatever its language and machine."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from grader.core.ending import Edit, Ending, Miss, Observation, Survey
from grader.core.protocol import Way
from grader.core.trace import Listener
from grader.exercise.calls import Call
from grader.exercise.model import Case, Exercise
from grader.sandbox.machine import Deadline


class Variation(NamedTuple):
    """A change to the call or to the code, tried only as evidence for feedback."""

    call: Call | None = None
    edits: tuple[Edit, ...] = ()
    by: Way | None = None
    """Read the answer in this way, taking whatever looks like a move."""


class Program(Protocol):
    """No run's result depends on the runs before it. A run that the clock stops is a GraderError."""

    files: Mapping[str, str]
    warnings: list[Ending]
    """The top-level statements and prints that were passed over in marked runs."""

    def run(self, case: Case, listener: Listener, *, briefly: bool = False) -> Ending:
        """Run a case for marks. `briefly` lets it give up on a run that turns out to be long."""

    def try_variation(self, case: Case, listener: Listener, variation: Variation) -> Ending:
        """Dozens may be tried, and a changed program can easily be endless, so each gets a small allowance."""

    def detailed(self, case: Case, ending: Ending) -> Ending:
        """The ending of a failed case, with any facts for feedback that are too dear to learn in every run."""

    def survey(self, case: Case, *, with_edits: bool) -> Survey:
        """Run a case again, to learn which moves never run, and which small edits might matter."""

    def inspect(self, case: Case) -> tuple[Miss, ...] | None:
        """The requirements, asked for or not, that a run of this case misses. None if it could not be followed."""

    def locate(self, case: Case, first: int, last: int, *, then_stop: bool) -> Observation:
        """Run a case again, to learn where the operations from `first` up to `last` came from."""

    def locate_stall(self, case: Case, first: int) -> Observation:
        """Run a case again, to learn where it is stuck, or where it dies, after so many operations."""

    def close(self) -> None: ...


Language = Callable[[dict[str, str], Exercise, Deadline], Program]
