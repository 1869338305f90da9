"""Answers the host's requests, on whichever machine."""

import json
import sys
from collections.abc import Callable, Iterable

from grader.core.protocol import Note, Request, Stop, Way

from . import stack
from .case import Case
from .console import Console
from .loader import Source
from .parsing import NoEntry
from .recorder import Facts, HostRecorder
from .world import World

_decode = json.JSONDecoder().decode


class Guest:
    """One instance serves one submission, whose files come with the first request."""

    def __init__(self, modules: Iterable[str]) -> None:
        self._world = World()
        self._world.prepare(modules)
        self._console = Console()
        sys.modules["tracked_stack"] = stack
        for name in [name for name in sys.modules if name.partition(".")[0] == "grader"]:
            del sys.modules[name]  # A student's own grader.py is theirs.

    def run(self, text: str, emit: Callable[[str], object]) -> str:
        request: Request = _decode(text)
        self._world.reset()
        self._console.open()
        recorder = HostRecorder(emit, self._console)
        try:
            if "files" in request:
                self._source = Source(
                    request["files"], request["reading"]["by"] == Way.STACKS and not request["reading"]["total"]
                )
        except NoEntry as candidates:
            ending: Facts = {"stop": Stop.NO_FUNCTION, "candidates": candidates.args}
        else:
            ending = Case(request, self._source, recorder).run()
        self._console.listener = None
        return recorder.message({Note.END: ending | self._console.summary()})
