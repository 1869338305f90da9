"""Facts about a Python submission. The guest finds them, in guest/inspection/."""

from functools import cached_property
from typing import TypeVar

from grader.core.fuel import Allowance, Meter, allowance
from grader.core.program import Place
from grader.core.puzzle import Case
from grader.core.trace import Listener
from grader.core.words import Stop
from grader.languages.inspector import (
    STALL_FUEL,
    Change,
    Edit,
    Focus,
    Outline,
    Record,
    Trial,
    Watch,
    trial_allowance,
    trial_steps,
)
from grader.languages.python.program import PythonProgram
from grader.languages.python.protocol import Request
from grader.languages.python.records import Edits, Outlined, RecordDecoder, Seen

_WATCHING_FACTOR = 4  # A watcher's own work must not use up the fuel of code that had enough.
_LIMIT_FUEL = 800_000_000  # What a trial is charged for a limit, which takes much time and then a new instance.

Answer = TypeVar("Answer")


def inspector(program: PythonProgram) -> "PythonInspector":
    return PythonInspector(program)


class PythonInspector:
    def __init__(self, program: PythonProgram) -> None:
        self._program = program
        self._session = program.session
        self._exercise = program.session.exercise
        self._decoder = RecordDecoder(self._session.files, self._session.course_files)

    def outline(self) -> Outline:
        return self._outlined.outline

    def watch(self, case: Case, watch: Watch, listener: Listener | None = None) -> Record | None:
        allowed = allowance(self._exercise.limits, case)
        request = self._program.request(case, allowed) | {"watch": (watch.focus, watch.first, watch.last)}
        if watch.focus is Focus.COVERAGE:
            request["most_steps"] = trial_steps(case)
        elif watch.focus is not Focus.STALL:
            allowed = _for_watching(allowed)
        meter = Meter(allowed, listener, self._program.loading_fuel * _WATCHING_FACTOR)
        latest: list[Seen] = []

        def on_note(note: object) -> bool:
            if not isinstance(note, Seen):
                return False
            latest[:] = [note]
            if watch.focus is Focus.STALL:
                meter.fuel = min(meter.fuel, STALL_FUEL)
            return not (note.is_final and watch.stops)

        ending = self._session.ask(request, meter, on_note, self._decoder)
        if not latest:
            return None
        record, lines, _ = latest[0]
        # The record's own output is of the moment at which the watch ended.
        ending = ending._replace(output=record.ending.output)
        return record._replace(ending=ending, ran=self._statements_on(lines))

    def edits(self, case: Case) -> tuple[Edit, ...]:
        found = self._ask_for(Edits, case, {"list_edits": True, "most_steps": trial_steps(case)})
        return found.edits if found else ()

    def trial(self, case: Case, listener: Listener, change: Change) -> Trial:
        allowed = trial_allowance(self._exercise.limits, case)
        request = self._program.request(case, allowed)
        if change.call:
            request["call"] = change.call.for_size(case.n)
        if change.by:
            request["reading"] = request["reading"] | {"by": change.by, "is_loose": True}
        if change.edits:
            request["patches"] = [(edit.place.file, *patch) for edit in change.edits for patch in edit.patches]
        if change.call or change.edits:
            request["most_steps"] = trial_steps(case)
        meter = Meter(allowed, listener, self._program.loading_fuel)
        ending = self._session.ask(request, meter)
        has_met_limit = ending.stop in (Stop.MEMORY, Stop.FUEL)
        return Trial(ending, meter.spent + _LIMIT_FUEL if has_met_limit else meter.spent)

    @cached_property
    def _outlined(self) -> Outlined:
        return self._ask_for(Outlined, self._exercise.cases[0], {"outline": True}) or Outlined(Outline(), ())

    def _statements_on(self, lines: frozenset[Place]) -> frozenset[int]:
        if not lines:
            return frozenset()
        outline, last_lines = self._outlined
        ran = set()
        for number, statement in enumerate(outline.statements):
            file, first_line = statement.place
            if any((file, line) in lines for line in range(first_line, last_lines[number] + 1)):
                ran.add(number)
        return frozenset(ran)

    def _ask_for(self, kind: type[Answer], case: Case, question: Request) -> Answer | None:
        allowed = allowance(self._exercise.limits, case)
        answers: list[Answer] = []

        def on_note(note: object) -> bool:
            if isinstance(note, kind):
                answers[:] = [note]
            return isinstance(note, kind)

        meter = Meter(allowed, None, self._program.loading_fuel)
        self._session.ask(self._program.request(case, allowed) | question, meter, on_note, self._decoder)
        return answers[0] if answers else None


def _for_watching(allowed: Allowance) -> Allowance:
    return allowed._replace(fuel=allowed.fuel * _WATCHING_FACTOR)
