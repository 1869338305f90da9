"""The report on one screen."""

from itertools import groupby
from textwrap import wrap

from grader.common.text import counted, ranges, shorten, without_ci_commands
from grader.core import points
from grader.core.report import CaseReport, CaseStatus, Finding, Report, Severity, Status
from grader.formats import Context, labels, towers

_WIDTH = 79
_MOST_LINES = 40
_BOLD, _RED, _GREEN, _YELLOW = "1", "1;31", "1;32", "33"


def render(report: Report, context: Context) -> str:
    # Each pass is terser than the one before, until the report fits.
    for room in (8, 5, 3, 2, 1, 0):
        lines = _Screen(report, context, room).lines()
        if len(lines) <= _MOST_LINES:
            break
    return without_ci_commands("\n".join(lines) + "\n")


class _Screen:
    def __init__(self, report: Report, context: Context, room: int) -> None:
        self._report = report
        self._context = context
        self._room = room
        """The most lines that any one list may take."""

    def lines(self) -> list[str]:
        report = self._report
        headline = report.headline if report.headline and report.headline.severity is Severity.ERROR else None
        verdict = self._paint(
            f"{labels.score(report)}  {report.status}", _GREEN if report.status is Status.PASSED else _RED
        )
        blocks = [[f"{shorten(report.exercise, 24)}  {shorten(report.submission, 32)}  {verdict}"]]
        if headline:
            blocks += self._headline(headline)
        blocks += [self._table(), self._others(report.findings[bool(headline) :]), self._printed()]
        return [line for block in blocks if block for line in ("", *block)][1:]

    def _paint(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self._context.colour else text

    def _headline(self, finding: Finding) -> list[list[str]]:
        advice = _wrapped(finding.rule, 3)
        if cause := labels.cause_place(self._report, finding):
            source = self._paint(shorten(f"      {cause[1]}", _WIDTH), _BOLD)
            advice += [shorten(f"The mistake seems to be at {cause[0]}:", _WIDTH), source]
        advice += _wrapped(finding.hint, 3 + self._room)
        if command := self._context.repeating(finding):
            advice.append(f"To repeat this:  {command}")
        drawing = towers.draw(towers.positions(finding), _WIDTH - 2) if self._room else []
        return [
            [self._paint(line, _BOLD) for line in _wrapped(finding.message, 6)],
            self._code(finding),
            [f"  {line}" for line in drawing],
            advice,
        ]

    def _code(self, finding: Finding) -> list[str]:
        if not finding.file:
            return []
        lines = [f"  {labels.place(finding)}", self._paint(shorten(f"      {finding.source or ''}", _WIDTH), _BOLD)]
        chain = []
        for frame in finding.calls:
            where = f"line {frame.line}" if frame.file == finding.file else f"{frame.file}, line {frame.line}"
            chain.append(shorten(f"      {shorten(frame.call, 56)}  at {where}", _WIDTH))
            if frame.folded:
                chain.append(
                    "      ... many more calls ..."
                    if frame.folded > 100
                    else f"      ... {counted(frame.folded, 'more call')} ..."
                )
        if len(chain) > self._room + 2:
            chain = [*chain[: self._room // 2 + 1], "      ... more calls ...", *chain[-(self._room // 2) - 1 :]]
        return [*lines, "  Calls in progress, outermost first:", *chain] if chain else lines

    def _table(self) -> list[str]:
        notes = [line for note in self._report.notes for line in _wrapped(note, 2)]
        if self._report.status in (Status.NOT_RUN, Status.GRADER_ERROR):
            return notes
        cases = self._report.cases
        runs = [list(run) for _, run in groupby(cases, lambda case: (case.hidden, labels.result(case)))]
        if len(runs) > self._room:
            alike: dict[tuple[bool, str], list[CaseReport]] = {}
            for case in cases:
                alike.setdefault((case.hidden, labels.result(case) if self._room > 1 else case.status), []).append(case)
            runs = list(alike.values())
        aim = "budget" if any(case.move_budget is not None for case in cases) else "optimal"
        rows = [("n", "result", "moves", aim, "points"), *map(_row, runs)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        styles = [_GREEN if run[0].status is CaseStatus.PASSED else _RED for run in runs]
        return [lines[0], *map(self._paint, lines[1:], styles), *notes]

    def _others(self, findings: tuple[Finding, ...]) -> list[str]:
        """The other errors are in the table by their codes. Warnings have no row there."""
        warnings = [finding for finding in findings if finding.severity is Severity.WARNING]
        shown = warnings[: self._room // 3 + 1]
        lines = []
        for warning in shown:
            where = f" ({place})" if (place := labels.place(warning)) else ""
            lines += _wrapped(f"Warning{where}: {warning.message}", min(3, self._room + 1))
        if len(warnings) > len(shown):
            lines.append(f"And {counted(len(warnings) - len(shown), 'more warning')}: see --format yaml.")
        if shown and self._room > 2:
            lines += _wrapped(shown[0].hint, 2)
        return [self._paint(line, _YELLOW) for line in lines]

    def _printed(self) -> list[str]:
        lines = [line for line in self._report.printed.split("\n") if line.strip()]
        if not (lines and self._room):
            return []
        return [
            "The end of what the code printed:",
            *(shorten(f"  | {line}", _WIDTH) for line in lines[-min(5, self._room) :]),
        ]


def _wrapped(text: str | None, most: int) -> list[str]:
    unbroken = (text or "").replace("n = ", "n\0=\0")
    lines = wrap(unbroken, _WIDTH, max_lines=most, placeholder=" ...", break_on_hyphens=False)
    return [line.replace("\0", " ") for line in lines]


def _row(cases: list[CaseReport]) -> tuple[str, str, str, str, str]:
    results = {labels.result(case) for case in cases}
    worth = f"{points.total(case.score for case in cases)}/{points.total(case.max_score for case in cases)}"
    sizes = f"{len(cases)} hidden" if cases[0].hidden else shorten(ranges({case.n or 0 for case in cases}), 16)
    targets = [labels.target(case) for case in cases]
    result = results.pop() if len(results) == 1 else str(cases[0].status)
    return sizes, result, _span([case.moves for case in cases]), _span(targets), worth


def _span(counts: list[int | None]) -> str:
    known = [count for count in counts if count is not None]
    if not known:
        return "-"
    return f"{known[0]:,}" if min(known) == max(known) else f"{min(known):,} to {max(known):,}"
