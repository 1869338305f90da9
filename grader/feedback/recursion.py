"""Recursion that never ends: the calls to show, and what n did meanwhile."""

import re
from collections import Counter
from itertools import pairwise

from grader.core.report import Frame
from grader.core.words import Cause
from grader.feedback import where
from grader.feedback.where import CallOnLine
from grader.languages.inspector import Outline

_SHOWN, _LOOKED_AT = 5, 50
_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]?\d+)?").fullmatch


def endless(links: list[CallOnLine], outline: Outline) -> tuple[tuple[Frame, ...], Cause | None]:
    place, _ = Counter(link.place for link in links).most_common(1)[0]
    repeats = [depth for depth, link in enumerate(links) if link.place == place]
    # The exact depth depends on the machine's stack, so only the first calls and a round number are given.
    *outer, last = where.folded(links[: repeats[:_SHOWN][-1] + 1])
    frames = (*outer, Frame(last.file, last.line, last.call, links[-1].call.depth // 500 * 500))
    cause = _cause([links[depth] for depth in repeats[:500][-_LOOKED_AT:]])
    recursing = {link.call.function for link in links[-20:]}
    has_base_case = any(each.has_condition for each in outline.functions if each.name in recursing)
    return frames, Cause.BASE_CASE_NOT_REACHED if cause is Cause.MISSING_BASE_CASE and has_base_case else cause


def _cause(calls: list[CallOnLine]) -> Cause | None:
    numbers = [[float(each) for each in link.call.arguments if _NUMBER(each)] for link in calls]
    # Only a function with one number among its arguments leaves no doubt about which of them is n.
    sizes = [found[0] for found in numbers if len(found) == 1]
    if len(sizes) < _LOOKED_AT:
        return None
    steps = [after - before for before, after in pairwise(sizes)]
    if max(steps) < 0 and sizes[-1] < 0:
        return Cause.MISSING_BASE_CASE
    return Cause.N_NEVER_SHRINKS if min(steps) >= 0 and sizes[-1] > 0 else None
