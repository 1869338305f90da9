"""Facts for feedback and requirements. Nothing here runs while a case is marked.

watchers   where the code is: at each operation, at its end, and when it is stuck
frames     the calls in progress
origins    where each returned move was made
clues      causes that only Python has
outline    the functions and statements
recursion  the calls that a function makes of itself
usage      the loops and libraries that a run depends on
trials     runs of edited code, and the lines that a run reaches
search/    the small edits that might repair the code
"""

from contextlib import ExitStack

from grader.languages.inspector import Focus
from grader.languages.python.protocol import Request

from ..run import Observer
from .outline import Outliner
from .recursion import RequirementsWatcher
from .trials import CoverageWatcher, EditLister, Trying
from .watchers import StallWatcher, StepsWatcher

_WATCHERS = {
    Focus.STEPS: StepsWatcher,
    Focus.STALL: StallWatcher,
    Focus.COVERAGE: CoverageWatcher,
    Focus.REQUIREMENTS: RequirementsWatcher,
}


def observers(request: Request, cleanup: ExitStack) -> list[Observer]:
    """Those that the request asks for, which for marks is none."""
    found: list[Observer] = []
    if "outline" in request:
        found.append(Outliner())
    if "most_steps" in request:
        found.append(Trying(cleanup))
    if "list_edits" in request:
        found.append(EditLister(cleanup))
    if "watch" in request:
        found.append(_WATCHERS[Focus(request["watch"][0])](cleanup))
    return found
