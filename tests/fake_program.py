"""A Program with no sandbox behind it, for testing grading and feedback."""

from grader.core import trace
from grader.core.ending import Edit, Ending, Observation, Survey
from grader.core.protocol import Stop
from grader.core.report import Frame
from grader.grading.grade import grade
from grader.submission.model import Submission

RETURNED = Ending(Stop.RETURNED, entry="solution.py", was_started=True)
OUT_OF_FUEL = Ending(Stop.FUEL, was_long=True, was_started=True)


def tower(n, source=0, spare=1, target=2):
    """The shortest solution, as (item, from, to)."""
    if not n:
        return []
    return [*tower(n - 1, source, target, spare), (n, source, target), *tower(n - 1, spare, source, target)]


def as_trace(moves):
    return "".join(trace.pop(source) + trace.push(target, item) for item, source, target in moves)


class FakeProgram:
    """`play` takes n and gives moves, or moves and an ending. `edits` maps an Edit, or a pair, to another `play`."""

    def __init__(self, play, edits=None):
        self.files = {"solution.py": "".join(f"line {number}\n" for number in range(1, 10))}
        self.warnings = []
        self.long_runs = []
        self.missed = ()
        self._play = play
        self._edits = edits or {}

    def graded(self, exercise, **options):
        return grade(Submission("solution.py", self.files), exercise, language=lambda *_: self, **options)

    def run(self, case, listener, *, briefly=False, play=None):
        result = (play or self._play)(case.n)
        moves, ending = result if isinstance(result, tuple) else (result, RETURNED)
        if ending.was_long and briefly:
            return OUT_OF_FUEL
        self.long_runs += [case.n] * ending.was_long
        listener.feed(as_trace(moves))
        return ending

    def try_variation(self, case, listener, variation):
        play = self._edits.get(variation.edits if variation.edits[1:] else next(iter(variation.edits), None))
        return self.run(case, listener, briefly=True, play=play)

    def detailed(self, case, ending):
        return ending

    def survey(self, case, *, with_edits):
        return Survey(tuple(key for key in self._edits if isinstance(key, Edit)))

    def inspect(self, case):
        return self.missed

    def locate(self, case, first, last, *, then_stop):
        return Observation((Frame("solution.py", 5, f"solve({case.n})"),))

    def locate_stall(self, case, first):
        return Observation((Frame("solution.py", 2, f"solve({case.n})"),))

    def close(self):
        pass
