"""Answers the host's requests, on whichever machine."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack

from grader.core.words import Stop
from grader.languages.python.protocol import Note, Request

from . import inspection, stack
from .run import Run
from .source import NoEntry, Source
from .world import World

_decode = json.JSONDecoder().decode
_MOST_LISTED = 8


class Server:
    """One instance serves one submission, whose files come with the first request."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._world = World()
        self._world.prepare(modules)
        sys.modules["tracked_stack"] = stack
        for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
            del sys.modules[name]  # A student's own grader.py is theirs.

    def answer(self, text: str, emit: Callable[[str], object]) -> str:
        request: Request = _decode(text)
        if "files" in request:
            try:
                self._source = Source(request["files"])
            except NoEntry as error:
                return _no_entry(error.args)
        self._world.reset(self._source.importable)
        with ExitStack() as cleanup:
            return Run(request, self._source, self._world, emit, inspection.observers(request, cleanup)).perform()


def _no_entry(candidates: tuple[str, ...]) -> str:
    stop = Stop.SEVERAL_FILES if candidates else Stop.NO_FUNCTION
    return "\n" + json.dumps({Note.END: {"stop": stop, "subject": ", ".join(candidates[:_MOST_LISTED])}})
