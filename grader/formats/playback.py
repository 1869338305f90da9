"""Puts replays into the form that pages/report.js plays, and says why a case has none."""

import string
from functools import lru_cache

from grader.core import trace
from grader.core.report import CaseReport, CaseStatus, Replay, Report
from grader.core.words import Code
from grader.formats import labels

_DIGITS = string.digits + string.ascii_letters
# What a replay has unless it says otherwise. Most say little, and a class has thousands of them.
_BLANK: dict[str, object] = {
    **dict.fromkeys(("first", "placed"), 0),
    **dict.fromkeys(("moves", "mark"), None),
    **dict.fromkeys(("message", "jump"), ""),
    **{key: [] for key in ("steps", "calls", "frames")},
    "width": 1,
}
_NEVER_CALLED = (Code.SYNTAX_ERROR, Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)


def data(report: Report, replays: tuple[Replay, ...]) -> dict[str, object]:
    return {
        "stacks": report.stacks,
        "files": len(report.sources),
        "digits": _DIGITS,
        "blank": _BLANK,
        "replays": [_played(replay, report.cases[replay.case]) for replay in replays],
        "opening": _opening(report, replays),
    }


def choices(cases: list[tuple[str, CaseReport]], replays: tuple[Replay, ...]) -> list[tuple[str, int | None]]:
    """For every case, its text in the chooser and the place of its replay, if it has one."""
    places = {replay.case: place for place, replay in enumerate(replays)}
    return [
        (
            f"{name}: {labels.result(case)}{'' if index in places else f' (no replay: {_why_none(case)})'}",
            places.get(index),
        )
        for index, (name, case) in enumerate(cases)
    ]


def with_fewer_lines(replay: Replay, most: int) -> Replay:
    """Calls are numbered as they are met, so the first steps need only the first calls."""
    steps = replay.steps[:most]
    return replay._replace(steps=steps, calls=replay.calls[: max((step.call for step in steps), default=-1) + 1])


def _why_none(case: CaseReport) -> str:
    if case.hidden:
        return "it is hidden"
    if case.status is CaseStatus.SKIPPED or case.code in _NEVER_CALLED:
        return "it was not run"
    return f"no room here; check it alone with --sizes {case.n}"


def _played(replay: Replay, case: CaseReport) -> dict[str, object]:
    width, spellings = _spellings(len(replay.start), case.n or 0)
    played = {
        "n": case.n,
        "first": replay.first,
        "start": replay.start,
        "operations": replay.operations.translate(spellings),
        "width": width,
        "total": replay.total,
        "moves": replay.moves,
        "placed": replay.first_placed,
        "steps": replay.steps,
        "calls": replay.calls,
        "mark": replay.mark,
        "moment": replay.moment,
        "message": replay.message,
        "jump": _jump(replay, case),
        "frames": [
            {"file": each.file, "line": each.line, "text": each.call, "folded": each.folded} for each in replay.frames
        ],
    }
    return {key: value for key, value in played.items() if key not in _BLANK or value != _BLANK[key]}


@lru_cache(maxsize=64)
def _spellings(stacks: int, items: int) -> tuple[int, dict[int, str]]:
    """Each operation as a number of so many digits: the pops first, then the pushes of each item in turn."""
    operations = [trace.pop(stack) for stack in range(stacks)]
    operations += [trace.push(stack, item) for item in range(items + 1) for stack in range(stacks)]
    base = len(_DIGITS)
    width = next(width for width in (1, 2, 3) if len(operations) <= base**width)
    return width, {
        ord(operation): "".join(_DIGITS[number // base**place % base] for place in reversed(range(width)))
        for number, operation in enumerate(operations)
    }


def _jump(replay: Replay, case: CaseReport) -> str:
    if replay.mark is not None and replay.mark + 1 == replay.moment:
        return "the first wasted move" if case.code is Code.NOT_OPTIMAL else "the first bad move"
    if case.code in (Code.STEP_LIMIT, Code.TIME_LIMIT):
        return "where it got stuck"
    return "the end" if replay.moment <= replay.first + len(replay.operations) else ""


def _opening(report: Report, replays: tuple[Replay, ...]) -> int:
    """The replay to open with: the headline's, or else one with lines that is just large enough to show the pattern."""
    cases = [report.cases[replay.case] for replay in replays]
    headline = labels.headline_case(report)
    failing = [place for place, case in enumerate(cases) if case is headline and case.status is CaseStatus.FAILED]
    if failing:
        return failing[0]
    return min(range(len(cases)), key=lambda at: (not replays[at].steps, abs((cases[at].n or 0) - 4)), default=0)
