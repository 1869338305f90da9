"""One Python submission as a Program.

A trap loses all that the guest had not yet sent, and sending everything at once is slow. So each case is first tried
*quickly*: it sends its trace in batches, and gets only a portion of its fuel for each batch. Nearly every case ends
there. One that traps is run again *carefully* in a new instance: with all its fuel, saying which top-level statement
it is in, and sending operations one by one from where the quick try fell silent. Runs repeat exactly, so the second
sees what the first lost.

A new instance costs more than most cases do, so runs share one, unless the code could leave something behind in it.
"""

from collections.abc import Mapping
from functools import partial

from grader.common.errors import GraderError
from grader.core import trace
from grader.core.ending import Ending, Miss, Observation, Survey
from grader.core.fuel import BRIEF_FUEL, Allowance, allowance, brief_allowance, trial_allowance, trial_steps
from grader.core.program import Variation
from grader.core.protocol import BATCH, MOST_WARNINGS, Request, Stop, Watch
from grader.core.report import Frame
from grader.core.trace import Listener
from grader.exercise.model import Case, Exercise
from grader.languages.python.attempt import Attempt
from grader.languages.python.decoder import Decoder
from grader.sandbox.machine import Deadline, Guest, Machine

_MOST_SKIPPED_STATEMENTS = 8
_LIMIT_FUEL = 800_000_000
_SURVEY_FUEL = 4_000_000_000
_MOST_TRACED_MOVES = 5000
_ABRUPT = (Stop.FUEL, Stop.RECURSION, Stop.BLOCKED, Stop.EXIT, Stop.CRASH)


class PythonProgram:
    """No instance is ever shared between two of these."""

    def __init__(self, machine: Machine, files: dict[str, str], exercise: Exercise, deadline: Deadline) -> None:
        self.files: Mapping[str, str] = files
        self.warnings: list[Ending] = []
        self._machine = machine
        self._exercise = exercise
        self._deadline = deadline
        self._reading = exercise.task.answer.reading()
        self._decoder = Decoder(files)
        self._guest: Guest | None = None
        self._skipped: list[tuple[str | None, int]] = []
        self._is_known_to_load = self._is_used = False
        if machine.prepare():
            deadline.restart()

    def close(self) -> None:
        if self._guest:
            self._guest.close()
        self._guest, self._is_used = None, False

    def run(self, case: Case, listener: Listener, *, briefly: bool = False) -> Ending:
        allowed = (brief_allowance if briefly else allowance)(self._exercise.limits, case)
        while True:
            was_fresh = not self._guest or self._is_used
            attempt, ending = self._attempt(case, listener, allowed, {})
            was_long = ending.stop is Stop.FUEL or attempt.operations > allowed.brief_operations
            is_surely_a_limit = was_long or (ending.stop is Stop.MEMORY and was_fresh)
            if not _is_abrupt(attempt, ending) or (briefly and is_surely_a_limit and self._is_known_to_load):
                break
            if ending.stop is Stop.FUEL and attempt.tank.is_all_granted and attempt.operations:
                break  # It has had all its fuel, and never stopped moving.
            if ending.stop is Stop.FUEL and (proof := self._proved_endless(case, listener, allowed)):
                ending, self._is_known_to_load = proof, True
                break
            eagerly = Watch.EAGERLY, attempt.operations, attempt.operations + BATCH
            attempt, ending = self._attempt(case, listener, allowed, {"watch": eagerly})
            file, number, line = attempt.statement
            self._is_known_to_load = not (file and _is_abrupt(attempt, ending))
            if self._is_known_to_load:
                break
            ending = ending._replace(frames=(Frame(file or "", max(line, 1), ""),))
            if len(self._skipped) == _MOST_SKIPPED_STATEMENTS:
                self._is_known_to_load = True  # As well as it ever will.
                break
            self._skipped.append((file, number))
            self._warn([ending])
        self._warn(attempt.warnings)
        if ending.stop is Stop.CRASH:
            self._require_working_image(case)
        return ending._replace(was_long=was_long)

    def _proved_endless(self, case: Case, listener: Listener, allowed: Allowance) -> Ending | None:
        """Its frames are left to `locate_stall`, as those of any other endless loop are."""
        brief = allowed._replace(loading_fuel=BRIEF_FUEL, fuel=allowed.brief_fuel, paid_operations=0)
        attempt, ending = self._attempt(case, listener, brief, {"watch": (Watch.REPEATS, 0, 0)})
        self._warn(attempt.warnings)
        return ending._replace(frames=(), is_placed=True) if ending.stop is Stop.REPEATS else None

    def _warn(self, warnings: list[Ending]) -> None:
        for warning in warnings:
            is_new = warning.frames and all(each.frames[-1] != warning.frames[-1] for each in self.warnings)
            if is_new and len(self.warnings) < MOST_WARNINGS:
                self.warnings.append(warning)

    def try_variation(self, case: Case, listener: Listener, variation: Variation) -> Ending:
        request: Request = {}
        if variation.call:
            request["call"] = variation.call.for_size(case.n)
        if variation.by:
            request["reading"] = self._reading | {"by": variation.by, "is_loose": True}
        if variation.edits:
            request["patches"] = [(edit.place.file, *patch) for edit in variation.edits for patch in edit.patches]
        if variation.call or variation.edits:
            request["most_steps"] = trial_steps(case)
        attempt, ending = self._attempt(case, listener, trial_allowance(self._exercise.limits, case), request)
        # Filling the memory takes little fuel and much time, and then a new instance is needed.
        return ending._replace(fuel_spent=attempt.fuel_spent + _LIMIT_FUEL * (ending.stop in (Stop.MEMORY, Stop.FUEL)))

    def detailed(self, case: Case, ending: Ending) -> Ending:
        return ending

    def survey(self, case: Case, *, with_edits: bool) -> Survey:
        request: Request = {"survey": with_edits, "most_steps": trial_steps(case)}
        allowed = allowance(self._exercise.limits, case)
        return self._attempt(case, None, allowed._replace(brief_fuel=_SURVEY_FUEL), request)[0].survey

    def inspect(self, case: Case) -> tuple[Miss, ...] | None:
        request: Request = {"watch": (Watch.REQUIREMENTS, 0, 0)}
        return self._attempt(case, None, allowance(self._exercise.limits, case), request)[1].missed

    def locate(self, case: Case, first: int, last: int, *, then_stop: bool) -> Observation:
        return self._watch(case, {"watch": (Watch.STEPS, first, last)}, then_stop)

    def locate_stall(self, case: Case, first: int) -> Observation:
        return self._watch(case, {"watch": (Watch.STALL, first, first)}, then_stop=True)

    def _watch(self, case: Case, request: Request, then_stop: bool) -> Observation:
        attempt, ending = self._attempt(case, None, allowance(self._exercise.limits, case), request, then_stop)
        seen = attempt.observation
        return seen if seen.frames or seen.places else Observation(ending.frames, ending.output)

    def _attempt(
        self, case: Case, listener: Listener | None, allowed: Allowance, options: Request, stop_when_seen: bool = False
    ) -> tuple[Attempt, Ending]:
        exercise = self._exercise
        task = exercise.task
        request: Request = {
            "reading": self._reading,
            "is_small": case.target_moves <= _MOST_TRACED_MOVES,
            "start": case.puzzle.start,
            "n": case.n,
            "skip": self._skipped,
        }
        if task.call:
            request["call"] = task.call.for_size(case.n)
        elif task.stdin is not None:
            request["stdin"] = task.stdin.replace("{n}", str(case.n))
        request.update(options)
        # Hundreds of edits are tried, and one that is spoilt by what another left behind is merely not found.
        if self._is_used and "patches" not in request:
            self.close()
        if not self._guest:
            self._guest = self._machine.start(exercise.memory_mb * 2**20)
            request["files"] = {
                "students": dict(self.files),
                "provided": {each.name: each.text for each in task.provides},
                "driver": task.driver and (task.driver.name, task.driver.text),
                "main": task.file,
                "names": task.names,
            }
        decode = partial(self._decoder.decode, alphabet=trace.alphabet(len(exercise.stacks), case.n))
        attempt = Attempt(allowed, decode, listener, stop_when_seen)
        try:
            ending = attempt.make(self._guest, request, self._deadline)
        except GraderError:
            self.close()
            raise
        if ending.stop is Stop.COURSE_FAULT and not task.course_files:
            ending = Ending(Stop.FORGERY)
        self._is_used |= ending.shares_state
        if attempt.trapped or ending.stop in (Stop.MEMORY, Stop.NO_FUNCTION, Stop.FORGERY):
            self.close()
        return attempt, ending

    def _require_working_image(self, case: Case) -> None:
        """A crash is the student's only if code that does nothing does not crash too."""
        idle = PythonProgram(self._machine, {"solution.py": ""}, self._exercise, self._deadline)
        ending = idle._attempt(case, None, allowance(self._exercise.limits, case), {})[1]
        idle.close()
        if ending.stop is Stop.CRASH:
            raise GraderError("the sandbox is damaged: delete its cache folder and try again")


def _is_abrupt(attempt: Attempt, ending: Ending) -> bool:
    """Whether the guest could not go on, so that its ending may not be the whole story."""
    return ending.stop is Stop.MEMORY or (attempt.trapped and ending.stop in _ABRUPT and not ending.frames)
