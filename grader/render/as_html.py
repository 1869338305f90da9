"""One page that works offline: the verdict, and a replay of what the judge saw."""

from grader.common.text import printable_lines, shorten
from grader.model.report import CaseReport, CaseStatus, Replay, Report
from grader.render import Context, html, labels, towers

_MOST_BYTES = 1_000_000
_MOST_SOURCE_LINES = 2000
_LONGEST_SOURCE_LINE = 300


def render(report: Report, context: Context) -> str:
    replays, source_lines = report.replays, _MOST_SOURCE_LINES
    # Only very odd code comes near the limit, so it is enough to halve everything until the page fits.
    while len((page := _page(report, context, replays, source_lines)).encode()) >= _MOST_BYTES and source_lines:
        longest = max((len(replay.steps) for replay in replays), default=0)
        replays = tuple(_shortened(replay, longest // 2) for replay in replays)
        source_lines //= 2
    return page


def _shortened(replay: Replay, most: int) -> Replay:
    if len(replay.steps) <= most:
        return replay
    steps = replay.steps[:most]
    calls = replay.calls[: max((step.call for step in steps), default=-1) + 1]
    mark = replay.mark if replay.mark is not None and replay.mark < most else None
    return replay._replace(steps=steps, calls=calls, mark=mark, cut=True, stop=())


def _page(report: Report, context: Context, replays: tuple[Replay, ...], source_lines: int) -> str:
    cases = labels.named_cases(report)
    played = [_played(replay, *cases[replay.case]) for replay in replays]
    headline = report.headline
    return html.page(
        "report",
        report=report,
        adjusted=context.adjusted,
        cases=cases,
        labels=labels,
        positions=towers.positions(headline) if headline else {},
        repeat=context.repeating(headline) if headline else None,
        sources=_sources(report, source_lines),
        data={"stacks": report.stacks, "replays": played, "opening": _opening(report, replays)},
    )


def _played(replay: Replay, name: str, case: CaseReport) -> dict[str, object]:
    stop = [
        {"file": frame.file, "line": frame.line, "text": frame.call, "folded": frame.folded} for frame in replay.stop
    ]
    total = (case.pushes or 0) + (case.pops or 0)
    return replay._asdict() | {"name": name, "result": labels.result(case), "n": case.n, "stop": stop, "total": total}


def _opening(report: Report, replays: tuple[Replay, ...]) -> int:
    """The replay to open with: the headline's, or else one just large enough to show the pattern."""
    cases = [report.cases[replay.case] for replay in replays]
    headline = labels.headline_case(report)
    failing = [place for place, case in enumerate(cases) if case is headline and case.status is CaseStatus.FAILED]
    if failing:
        return failing[0]
    return min(range(len(cases)), key=lambda place: abs((cases[place].n or 0) - 4), default=0)


def _sources(report: Report, room: int) -> list[tuple[str, list[str], int]]:
    """(file, the lines shown, how many are not), for the files that the page can point into."""
    named = [file for finding in report.findings for file in (finding.file, finding.cause_file)] + [
        call.file for each in report.replays for call in each.calls
    ]
    files = []
    for file in [name for name in dict.fromkeys(named) if name] or list(report.sources)[:5]:
        lines = report.sources[file].rstrip().split("\n")
        shown = "\n".join(shorten(line, _LONGEST_SOURCE_LINE) for line in lines[:room])
        files.append((file, printable_lines(shown) if room else [], max(0, len(lines) - room)))
        room = max(0, room - len(lines))
    return files
