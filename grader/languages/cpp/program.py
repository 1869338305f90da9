"""One C++ submission as a Program.

Marks come only from the student's code as it was written. Each case gets a quick try in the plain build, and one that
needs more fuel is run again, optimised if that may help. Feedback needs two more runs of the compiler, for the
syntax tree and for a watched build, which are made only when it asks.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from grader.core.ending import Ending, Miss, Observation, Survey
from grader.core.fuel import allowance, brief_allowance, trial_allowance
from grader.core.program import Variation
from grader.core.protocol import Stop, Way
from grader.core.trace import Listener
from grader.exercise.model import Case, Exercise
from grader.languages.cpp import harness, toolchain
from grader.languages.cpp.building import Builder
from grader.languages.cpp.failures import Broken, Misfit
from grader.languages.cpp.run import Run
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module

if TYPE_CHECKING:
    from grader.languages.cpp.evidence import Evidence

_FOUND_BY_STALL = (Stop.FUEL, Stop.OPERATIONS)


class CppProgram:
    """Each run has a new instance."""

    def __init__(self, files: dict[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self.files: Mapping[str, str] = files
        self.warnings: list[Ending] = []
        self._exercise = exercise
        self._deadline = deadline
        self._reading = exercise.task.answer.reading()
        if toolchain.prepare():
            deadline.restart()
        self._builder: Builder | None = None
        self._plain = self._build()

    def _build(self) -> Module | Ending:
        try:
            self._builder = builder = Builder(self.files, self._exercise, self._deadline)
            try:
                return builder.module()
            except Misfit:
                return self._evidence.misfit()._replace(entry=builder.entry)
        except Broken as broken:
            return broken.ending

    @cached_property
    def _evidence(self) -> "Evidence":
        from grader.languages.cpp.evidence import Evidence  # Right code needs none.

        assert self._builder
        return Evidence(self._builder, self._exercise, self._deadline)

    def close(self) -> None:
        """Nothing is running."""

    def run(self, case: Case, listener: Listener, *, briefly: bool = False) -> Ending:
        allowed = (brief_allowance if briefly else allowance)(self._exercise.limits, case)
        run = Run(self._exercise, case, allowed, listener, self._reading, is_quick=True)
        ending = self._made(run, self._plain)
        if ending.stop is Stop.FUEL and not briefly:
            ending = self._made(Run(self._exercise, case, allowed, listener, self._reading), self._optimised)
            return ending._replace(was_long=True)
        return ending

    @cached_property
    def _optimised(self) -> Module | Ending:
        """Unoptimised, the standard containers take ten times the fuel."""
        assert self._builder
        return (self._builder.uses_the_library_much and self._builder.variant({}, is_optimised=True)) or self._plain

    def _made(self, run: Run, module: Module | Ending) -> Ending:
        if isinstance(module, Ending):
            return module
        assert self._builder
        ending = run.make(module, self._deadline)
        is_placed = not ending.code or ending.stop in (*_FOUND_BY_STALL, Stop.DISMISSED)
        return ending._replace(entry=self._builder.entry, is_placed=is_placed)

    def try_variation(self, case: Case, listener: Listener, variation: Variation) -> Ending:
        call, reading = self._exercise.task.call, self._reading
        if variation.by is Way.RETURNING:
            return Ending(Stop.RETURNED)
        if variation.call and call:
            usual, varied = (list(map(harness.kind_of, harness.given(each.tree))) for each in (call, variation.call))
            if usual != varied:
                return Ending(Stop.WRONG_SIGNATURE)
        if variation.by:
            reading = reading | {"by": variation.by, "is_loose": True}
        allowed = trial_allowance(self._exercise.limits, case)
        run = Run(self._exercise, case, allowed, listener, reading, call=variation.call)
        return self._evidence.try_edits(run, case, variation.edits) if variation.edits else self._made(run, self._plain)

    def detailed(self, case: Case, ending: Ending) -> Ending:
        return ending if isinstance(self._plain, Ending) else self._evidence.detailed(case, ending)

    def survey(self, case: Case, *, with_edits: bool) -> Survey:
        return self._evidence.survey(case, with_edits)

    def inspect(self, case: Case) -> tuple[Miss, ...] | None:
        return self._evidence.inspect(case)

    def locate(self, case: Case, first: int, last: int, *, then_stop: bool) -> Observation:
        return self._evidence.locate(case, first, last)

    def locate_stall(self, case: Case, first: int) -> Observation:
        return self._evidence.locate_stall(case, first)
