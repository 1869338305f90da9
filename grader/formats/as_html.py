"""One page that works offline: the verdict, and a replay of what the judge saw."""

from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from grader.common.text import printable_lines, shorten
from grader.core.report import CaseReport, Replay, Report
from grader.formats import Context, html, labels, playback, towers

_MOST_BYTES = 1_000_000
_MOST_SOURCE_LINES = 2000
_LONGEST_SOURCE_LINE = 300


class _Source(NamedTuple):
    file: str
    first_line: int
    lines: list[str]
    left_out: int


def render(report: Report, context: Context) -> str:
    replays, source_lines = report.replays, _MOST_SOURCE_LINES
    # Only very odd code comes near the limit, so it is enough to halve what is bulky until the page fits.
    while len((page := _page(report, context, replays, source_lines)).encode()) >= _MOST_BYTES and source_lines:
        longest = max((len(replay.steps) for replay in replays), default=0)
        replays = tuple(playback.with_fewer_lines(replay, longest // 2) for replay in replays)
        source_lines //= 2
    return page


def _page(report: Report, context: Context, replays: tuple[Replay, ...], source_lines: int) -> str:
    cases = labels.named_cases(report)
    headline = report.headline
    return html.page(
        "report",
        report=report,
        adjusted=context.adjusted,
        student_id=context.student_id,
        table_of_cases=_table_of_cases(tuple(cases)),
        choices=playback.choices(cases, replays),
        labels=labels,
        positions=towers.positions(headline) if headline else {},
        repeat=context.repeating(headline) if headline else None,
        sources=_sources(report, replays, source_lines),
        data=playback.data(report, replays),
    )


@lru_cache(maxsize=256)  # Most of a class has the same.
def _table_of_cases(cases: tuple[tuple[str, CaseReport], ...]) -> Markup:
    return Markup(html.page("cases", cases=cases, labels=labels) if cases else "")


def _sources(report: Report, replays: tuple[Replay, ...], room: int) -> list[_Source]:
    """The files that the page can point into. Of one that is too long, the part around the line that matters most."""
    places = [
        place for each in report.findings for place in ((each.file, each.line), (each.cause_file, each.cause_line))
    ]
    for replay in replays:
        places += [(frame.file, frame.line) for frame in replay.frames]
        places += [(replay.calls[step.call].file, step.line) for step in replay.steps[:1] if step.call >= 0]
        places += [(file, 1) for file in dict.fromkeys(call.file for call in replay.calls)]
    wanted: dict[str, int] = {}
    for file, line in places:
        if file:
            wanted.setdefault(file, line or 1)
    wanted = wanted or dict.fromkeys(list(report.sources)[:5], 1)
    texts = {file: report.sources[file].rstrip().split("\n") for file in wanted}
    sources: dict[str, _Source] = {}
    # The shortest first, so that the room which it does not need goes to the others.
    for file, lines in sorted(texts.items(), key=lambda entry: len(entry[1])):
        count = min(len(lines), room // (len(texts) - len(sources)))
        first = max(0, min(wanted[file] - count // 2, len(lines) - count))
        shown = "\n".join(shorten(line, _LONGEST_SOURCE_LINE) for line in lines[first : first + count])
        sources[file] = _Source(file, first + 1, printable_lines(shown) if count else [], len(lines) - count)
        room -= count
    return [sources[file] for file in wanted]
