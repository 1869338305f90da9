"""The ways to run a Python submission for marks. Its code is never altered.

A script runs as a program. A function is tried as `import` loads it; and, where that fails, with the file running as a
program, in which the grader's call takes the place of the program's own first one.
"""

from contextlib import suppress

from grader.common.errors import GraderError
from grader.core.fuel import Allowance, Meter, allowance
from grader.core.program import Ending
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Stop
from grader.exercise.model import Exercise
from grader.languages.python.decoder import TopLevelStatement
from grader.languages.python.protocol import MOST_WARNINGS, Request
from grader.languages.python.session import Session
from grader.sandbox.machine import Deadline, Machine

_MOST_ENDLESS_STATEMENTS = 8


def programs(
    files: dict[str, str], exercise: Exercise, deadline: Deadline, machine: Machine | None = None
) -> list["PythonProgram"]:
    if not machine:
        from grader.languages.python.native import MACHINE

        machine = MACHINE
    session = Session(machine, files, exercise, deadline)
    if not exercise.task.names:
        return [PythonProgram(session)]
    return [PythonProgram(session), PythonProgram(session, as_program=True)]


def prepare_for_long_work() -> None:
    from grader.languages.python.native import MACHINE, python_image
    from grader.sandbox.wasmtime import engine

    with suppress(GraderError):  # This only saves time, so any trouble is left for the work itself to report.
        engine.optimise(python_image())
        MACHINE.prepare()


class PythonProgram:
    def __init__(self, session: Session, *, as_program: bool = False) -> None:
        self.session = session
        self.loading_fuel = 0
        """What compiling and the top level took. Every run repeats the top level, and is given this much more."""
        self._as_program = as_program
        self._reading = session.exercise.task.answer.reading()
        self._endless: list[tuple[str, int]] = []
        self._skipped: list[Ending] = []

    def load(self) -> Ending | None:
        if self._as_program and not self.session.has_demo:
            return Ending(Stop.DISMISSED)  # It would run just as it does when it is imported.
        while True:
            ending, statement = self._try_loading()
            is_cut_off = ending.has_lost_operations or ending.stop is Stop.MEMORY
            if not (is_cut_off and statement):
                break
            file, line = statement.place
            if file in self.session.course_files:
                return Ending(Stop.COURSE_FAULT, f"{file.rpartition('/')[2]}, line {line}", "it never finished")
            ending = Ending(ending.stop, place=statement.place)
            if self._as_program or len(self._endless) == _MOST_ENDLESS_STATEMENTS:
                break
            self._endless.append((file, statement.number))
            self._skipped.append(ending)
        self._skipped += ending.skipped
        return self._checked(ending) if ending.code else None

    def run(self, case: Case, listener: Listener, allowed: Allowance) -> Ending:
        meter = Meter(allowed, listener, self.loading_fuel)
        return self._checked(self.session.ask(self.request(case, allowed), meter))

    def close(self) -> None:
        self.session.close()

    def request(self, case: Case, allowed: Allowance) -> Request:
        task = self.session.exercise.task
        request: Request = {
            "as_program": self._as_program,
            "skip": self._endless,
            "reading": self._reading,
            "start": case.puzzle.start,
            "n": case.n,
            "target_moves": case.target_moves,
            "batch": allowed.batch,
        }
        if task.call:
            request["call"] = task.call.for_size(case.n)
        elif task.stdin is not None:
            request["stdin"] = task.typed(case.n)
        return request

    def _try_loading(self) -> tuple[Ending, TopLevelStatement | None]:
        """Also returns the last top-level statement that it began."""
        exercise = self.session.exercise
        allowed = allowance(exercise.limits, exercise.cases[0])._replace(fuel=exercise.limits.fuel, paid_operations=0)
        begun: list[TopLevelStatement | None] = [None]

        def on_note(note: object) -> bool:
            begun[0] = note if isinstance(note, TopLevelStatement) else None
            return True

        self.session.close()  # So that compiling is counted, which a later run in a new instance must do again.
        meter = Meter(allowed, None)
        ending = self.session.ask(self.request(exercise.cases[0], allowed) | {"only_load": True}, meter, on_note)
        self.loading_fuel = meter.spent
        return ending, begun[0]

    def _checked(self, ending: Ending) -> Ending:
        if ending.stop is Stop.CRASH:
            self._require_working_sandbox()
        if not self._skipped:
            return ending
        return ending._replace(skipped=(*self._skipped, *ending.skipped)[:MOST_WARNINGS])

    def _require_working_sandbox(self) -> None:
        """A crash is the student's only if code that does nothing does not crash too."""
        session = self.session
        idle = PythonProgram(Session(session.machine, {"solution.py": ""}, session.exercise, session.deadline))
        ending, _ = idle._try_loading()
        idle.close()
        if ending.stop is Stop.CRASH:
            raise GraderError("the sandbox is damaged: delete its cache folder and try again")
