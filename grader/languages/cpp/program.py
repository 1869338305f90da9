"""One C or C++ submission as a Program. Each run has a new instance."""

from grader.common.errors import GraderError
from grader.core.fuel import Allowance, Meter
from grader.core.program import Ending
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Stop
from grader.exercise.model import Exercise
from grader.languages.cpp import toolchain
from grader.languages.cpp.building import Builder
from grader.languages.cpp.compiling import Target
from grader.languages.cpp.failures import Broken, CallDoesNotFit
from grader.languages.cpp.run import ModuleRun
from grader.sandbox.machine import Deadline
from grader.sandbox.wasmtime.module import OUR_FAULTS, Module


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
        failure = self._build(all_as_cpp=False)
        first = self.builder
        # Without `extern "C"`, the two link only if the C files are compiled as C++, which is what g++ does.
        if failure and first and first.sources.mixes_languages:
            if not self._build(all_as_cpp=True):
                return None
            self.builder = first
        return failure

    def _build(self, *, all_as_cpp: bool) -> Ending | None:
        task = self.exercise.task
        self.builder = builder = Builder(self._files, task, self.deadline, all_as_cpp=all_as_cpp)
        try:
            self.module = builder.module()
        except Broken as broken:
            return broken.ending
        except CallDoesNotFit:
            only_file = next(iter(self._files)) if len(self._files) == 1 else ""
            return Ending(Stop.NO_FUNCTION, only_file, next(iter(task.names), "main"))
        self._may_need_optimising = builder.uses_the_library_much
        return None

    def run(self, case: Case, listener: Listener, allowed: Allowance) -> Ending:
        assert self.builder and self.module
        if self._may_need_optimising:
            self._optimise_if_long(case, allowed)
        ending = ModuleRun(self.exercise, case, Meter(allowed, listener)).make(self.module, self.deadline)
        if ending.stop is Stop.FAULT and (self.builder.disputed or ending.detail in OUR_FAULTS):
            what = f"declared {self.builder.disputed[0]} with other types than it has" if self.builder.disputed else ""
            raise GraderError(f"the code {what or ending.detail}. That may work elsewhere, but cannot here")
        return ending._replace(skipped=tuple(self.builder.excused))

    def close(self) -> None:
        """Nothing is running."""

    def _optimise_if_long(self, case: Case, allowed: Allowance) -> None:
        """Unoptimised, the standard containers take ten times the fuel. But most code never gains by a second build."""
        assert self.builder and self.module
        brief = Meter(allowed.hundredth(), None)
        if ModuleRun(self.exercise, case, brief).make(self.module, self.deadline).stop is Stop.FUEL:
            self.module = self.builder.variant({}, Target.OPTIMISED) or self.module
            self._may_need_optimising = False
