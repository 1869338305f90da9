"""One C++ submission as a Program. Marks come only from the code as it was written, in a new instance for each run."""

from grader.core.fuel import Allowance, Meter
from grader.core.program import Ending
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Stop
from grader.exercise.model import Exercise
from grader.languages.cpp import toolchain
from grader.languages.cpp.building import Builder
from grader.languages.cpp.failures import Broken, Misfit
from grader.languages.cpp.run import ModuleRun
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import Module


def programs(files: dict[str, str], exercise: Exercise, deadline: Deadline) -> list["CppProgram"]:
    if toolchain.prepare():
        deadline.restart()
    return [CppProgram(files, exercise, deadline)]


def prepare_for_long_work() -> None:
    toolchain.prepare()


class CppProgram:
    def __init__(self, files: dict[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self.exercise = exercise
        self.deadline = deadline
        self.builder: Builder | None = None
        self.module: Module | None = None
        self._files = files
        self._may_need_optimising = False

    def load(self) -> Ending | None:
        try:
            self.builder = builder = Builder(self._files, self.exercise, self.deadline)
            self.module = builder.module()
        except Broken as broken:
            return broken.ending
        except Misfit:
            return Ending(Stop.NO_FUNCTION, builder.entry, next(iter(self.exercise.task.names), "main"))
        self._may_need_optimising = builder.uses_the_library_much
        return None

    def run(self, case: Case, listener: Listener, allowed: Allowance) -> Ending:
        assert self.module
        if self._may_need_optimising:
            self._optimise_if_long(case, allowed)
        return ModuleRun(self.exercise, case, Meter(allowed, listener)).make(self.module, self.deadline)

    def close(self) -> None:
        """Nothing is running."""

    def _optimise_if_long(self, case: Case, allowed: Allowance) -> None:
        """Unoptimised, the standard containers take ten times the fuel. But most code never gains by a second build."""
        assert self.builder and self.module
        brief = Meter(allowed.hundredth(), None)
        if ModuleRun(self.exercise, case, brief).make(self.module, self.deadline).stop is Stop.FUEL:
            self.module = self.builder.variant({}, is_optimised=True) or self.module
            self._may_need_optimising = False
