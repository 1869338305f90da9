"""Runs that earn nothing and may be endless: of edited code, and to see which lines are reached."""

import __future__

from collections.abc import Sequence
from contextlib import ExitStack

from grader.languages.python.protocol import Note

from .. import endings
from ..monitor import Monitor
from ..parsing import Compiled, Parsed
from ..recorder import Facts
from ..run import Observer, Run
from .search import finding
from .search.coverage import Coverage
from .search.scope import Patch, Text
from .watchers import Watcher

_TOOL = 5


class TooLong(BaseException):
    """The code has taken far more steps than its moves need."""


class Trying(Observer):
    """Makes the request's edits, and cuts a loop short without a trap, which would cost a new instance."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._monitor = cleanup.enter_context(Monitor(_TOOL))

    def before_loading(self, run: Run) -> None:
        self._most_steps = self._steps_left = run.request["most_steps"]
        patches = run.request.get("patches", [])
        for path in {patch[0] for patch in patches}:
            own = [(start, end, new) for file, start, end, new in patches if file == path]
            run.loader.edited[path] = _edited(path, run.source.parsed(path), own)
        codes = run.loader.own_codes()
        for event in ("JUMP", "PY_START"):
            self._monitor.listen(codes, event, self._on_step)

    def before_call(self) -> None:
        self._steps_left = self._most_steps

    def _on_step(self, *_: object) -> None:
        self._steps_left -= 1
        if self._steps_left < 0:
            self._steps_left = self._most_steps // 10  # For the statements that follow a demo which never ends.
            raise TooLong


def _edited(path: str, parsed: Parsed, patches: Sequence[Patch]) -> list[Compiled]:
    """Only the statements that change are compiled. Their annotations are not evaluated."""
    text = Text(parsed.text)
    statements = []
    for statement in parsed.statements:
        start, end = text.whole_span(statement.node)
        if own := sorted(patch for patch in patches if start <= patch[0] <= end):
            pieces = []
            for first, last, new in own:
                if first < start:
                    raise SyntaxError("two edits overlap")
                pieces += [text.data[start:first].decode(), new]
                start = last
            code = "".join(pieces) + text.data[start:end].decode()
            flags = __future__.annotations.compiler_flag
            statement = statement._replace(code=compile(code, path, "exec", flags, dont_inherit=True))
        statements.append(statement)
    return statements


class CoverageWatcher(Watcher):
    """Notes which lines the case itself runs."""

    def before_loading(self, run: Run) -> None:
        super().before_loading(run)
        self._coverage = Coverage()
        self._monitor.listen(run.loader.own_codes(), "LINE", self._coverage.on_line)

    def before_call(self) -> None:
        self._coverage.forget_functions()  # What a demo ran says nothing of the case.

    def before_ending(self, facts: Facts, error: BaseException | None) -> None:
        self._send({"lines": self._coverage.lines()})


class EditLister(CoverageWatcher):
    def before_ending(self, facts: Facts, error: BaseException | None) -> None:
        run = self.run
        entries = endings.own_entries(error, run.source) if error else []
        self._coverage.failed_at = {(frame.f_code.co_filename, line) for frame, line in entries}
        edits = finding.edits(run.source, self._coverage, run.request["reading"], "stdin" not in run.request)
        run.recorder.flush({Note.EDITS: edits})
