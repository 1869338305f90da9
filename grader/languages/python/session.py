"""One submission's guest. No instance is ever shared between two submissions.

A new instance costs more than most cases do, so runs share one, unless the code could leave something behind in it.
"""

import gc
import json
from collections.abc import Callable

from grader.common.errors import GraderError
from grader.core import trace
from grader.core.fuel import Meter
from grader.core.program import Ending
from grader.core.words import Stop
from grader.exercise.model import Exercise
from grader.languages.python.decoder import Decoder, End, Malformed
from grader.languages.python.protocol import Files, Request
from grader.sandbox.machine import Deadline, Guest, Machine, Trap

OnNote = Callable[[object], bool]
"""Is given each note but the last, and returns False to stop the run."""

_UNWINDING_FUEL = 30_000_000
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Session:
    def __init__(self, machine: Machine, files: dict[str, str], exercise: Exercise, deadline: Deadline) -> None:
        task = exercise.task
        self.machine = machine
        self.exercise = exercise
        self.deadline = deadline
        self.has_demo = False
        self.files = files
        provided = {each.name: each.text for each in task.provides}
        driver = (f"<course>/{task.driver.name}", task.driver.text) if task.driver else None
        self.course_files = provided | dict([driver] if driver else [])
        self._sources: Files = {
            "students": files,
            "provided": provided,
            "driver": driver,
            "main": task.file,
            "names": task.names,
            "function": task.call.function if task.call else "",
        }
        self._decoder = Decoder(files, self.course_files)
        self._guest: Guest | None = None
        self._is_dirty = False
        if machine.prepare():
            deadline.restart()

    def close(self) -> None:
        if self._guest:
            self._guest.close()
        self._guest = None
        self._is_dirty = False

    def ask(
        self, request: Request, meter: Meter, on_note: OnNote | None = None, decoder: Decoder | None = None
    ) -> Ending:
        # Hundreds of edits are tried, and one that is spoilt by what another left behind is merely not found.
        if self._is_dirty and "patches" not in request:
            self.close()
        if not self._guest:
            self._guest = self.machine.start(self.exercise.memory_mb * 2**20)
            request = request | {"files": self._sources}
        alphabet = trace.alphabet(len(self.exercise.stacks), request["n"])
        exchange = _Exchange(self._guest, meter, decoder or self._decoder, alphabet, on_note)
        try:
            end = exchange.make(request, self.deadline)
        except GraderError:
            self.close()
            raise
        self._is_dirty |= end.shares_state
        self.has_demo |= end.has_demo
        if exchange.has_trapped or end.ending.stop in (Stop.MEMORY, Stop.SEVERAL_FILES, Stop.FORGERY):
            self.close()
        return end.ending


class _Exchange:
    """One request, and the messages that answer it."""

    def __init__(self, guest: Guest, meter: Meter, decoder: Decoder, alphabet: str, on_note: OnNote | None) -> None:
        self.has_trapped = False
        self._guest = guest
        self._meter = meter
        self._decoder = decoder
        self._alphabet = alphabet
        self._on_note = on_note
        self._end: End | None = None

    def make(self, request: Request, deadline: Deadline) -> End:
        deadline.check()
        own_deadline = Deadline(self._meter.allowed.seconds, "case_seconds")
        try:
            reply = self._guest.call(_encode(request), self._meter.fuel, self._on_message, deadline, own_deadline)
            if not self._end:
                self._take(reply)
        except Trap as trap:
            self.has_trapped = True
            self._end = self._end or End(Ending(trap.stop, has_lost_operations=True))
        finally:
            # From here on a message is refused. A guest that the clock has abandoned may still send one.
            end = self._end = self._end or End(Ending(Stop.FORGERY))
        if end.ending.stop is Stop.FORGERY:
            gc.collect()  # An oversized message is still held by the traceback of the error that stopped it.
        return end

    def _on_message(self, message: str) -> bool:
        if self._end:
            return False
        is_guests_own_end = self._take(message)
        # A guest that has ended its run part-way may unwind, which saves the instance. Nothing more of it counts.
        self._guest.fuel = _UNWINDING_FUEL if is_guests_own_end else self._meter.fuel
        return is_guests_own_end or not self._end

    def _take(self, message: str) -> bool:
        """Returns whether it held the run's last note."""
        try:
            operations, note = self._decoder.decode(message, self._alphabet)
        except Malformed:
            self._end = End(Ending(Stop.FORGERY))
            return False
        self._meter.read(self._guest.fuel)
        stop = self._meter.take(operations)
        if isinstance(note, End):
            self._end = note._replace(ending=Ending(stop)) if stop is Stop.OPERATIONS else note
            return True
        if note is not None and not self._on_note:
            stop = Stop.FORGERY
        elif note is not None and self._on_note and not self._on_note(note):
            stop = stop or Stop.DISMISSED
        if stop:
            self._end = End(Ending(stop))
        return False
