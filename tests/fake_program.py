"""A Program and its Inspector with no sandbox behind them, for testing grading and feedback."""

from grader.core import trace
from grader.core.program import Ending
from grader.core.words import Stop
from grader.grading.grade import Backend, grade
from grader.languages.calls import Call, Moment
from grader.languages.inspector import Edit, Focus, Outline, Record, Trial
from grader.submission.model import Submission

RETURNED = Ending(Stop.RETURNED)
OUT_OF_FUEL = Ending(Stop.FUEL)
SLOW = Ending(Stop.RETURNED, subject="needs more than a hundredth of its fuel")
_A_TENTH_OF_THE_FUEL = 10**9


def tower(n, source=0, spare=1, target=2):
    """The shortest solution, as (item, from, to)."""
    if not n:
        return []
    return [*tower(n - 1, source, target, spare), (n, source, target), *tower(n - 1, spare, source, target)]


def as_trace(moves):
    return "".join(trace.pop(source) + trace.push(target, item) for item, source, target in moves)


class FakeProgram:
    """`play` takes n and gives moves, or moves and an ending. `edits` maps an Edit, or a pair, to another `play`."""

    def __init__(self, play, edits=None, load_failure=None, file="solution.py"):
        self.runs = []
        """The size of each run for marks, and whether it had all its fuel."""
        self.record = Record(RETURNED)
        """What a watch for requirements sees."""
        self._play = play
        self._file = file
        self._edits = edits or {}
        self._load_failure = load_failure

    def graded(self, exercise, *others, **options):
        files = {"solution.py": "".join(f"line {number}\n" for number in range(1, 10))}
        backend = Backend(lambda *_: [self, *others], lambda program, language: program)
        return grade(Submission("solution.py", files), exercise, backend=backend, **options)

    def load(self):
        return self._load_failure

    def run(self, case, listener, allowed):
        has_all_its_fuel = allowed.fuel > _A_TENTH_OF_THE_FUEL
        self.runs.append((case.n, has_all_its_fuel))
        return self._played(self._play, case, listener, has_all_its_fuel)

    def close(self):
        pass

    def outline(self):
        return Outline()

    def watch(self, case, watch, listener=None):
        if watch.focus is Focus.REQUIREMENTS:
            return self.record
        line = 2 if watch.focus is Focus.STALL else 5 if watch.last else None
        call = Call(-1, 0, 1, self._file, "solve", (str(case.n),))
        return Record(RETURNED, (call,), last=Moment(0, line) if line else Moment())

    def edits(self, case):
        return tuple(key for key in self._edits if isinstance(key, Edit))

    def trial(self, case, listener, change):
        key = change.edits[0] if len(change.edits) == 1 else change.edits
        return Trial(self._played(self._edits.get(key, self._play), case, listener, has_all_its_fuel=False))

    def _played(self, play, case, listener, has_all_its_fuel):
        result = play(case.n)
        moves, ending = result if isinstance(result, tuple) else (result, RETURNED)
        if ending is SLOW and not has_all_its_fuel:
            return OUT_OF_FUEL
        listener.feed(as_trace(moves))
        return ending
