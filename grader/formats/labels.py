"""The names that every format gives to the same things."""

from grader.common.text import counted, printable, shorten
from grader.core.report import CaseReport, CaseStatus, Finding, Report


def score(report: Report) -> str:
    return "no score" if report.score is None else f"{report.score}/{report.max_score}"


def case_names(sizes: list[int | None]) -> list[str]:
    """A distinct name for each case, given its n, or None for a hidden one."""
    names = []
    for place, n in enumerate(sizes):
        rank = sizes[: place + 1].count(n)
        names.append(
            f"hidden case {rank}" if n is None else f"n = {n}" if sizes.count(n) == 1 else f"n = {n}, case {rank}"
        )
    return names


def named_cases(report: Report) -> list[tuple[str, CaseReport]]:
    return list(zip(case_names([case.n for case in report.cases]), report.cases, strict=True))


def result(case: CaseReport) -> str:
    return str(case.code if case.code and case.status is CaseStatus.FAILED else case.status)


def target(case: CaseReport) -> int | None:
    return case.move_budget if case.optimal_moves is None else case.optimal_moves


def summary(case: CaseReport) -> str:
    """One line on a case, for formats that list cases one by one."""
    line = f"{result(case)}, {case.score}/{case.max_score} points"
    if case.moves is None:
        return line
    aim = f"budget {case.move_budget:,}" if case.move_budget is not None else f"optimal {case.optimal_moves:,}"
    return f"{line}, {counted(case.moves, 'move')} ({aim})"


def headline_case(report: Report) -> CaseReport | None:
    """The case under which to show the full feedback, so that it is shown once."""
    failing = [case for case in report.cases if case.status is not CaseStatus.PASSED]
    headline = report.headline
    same = [case for case in failing if headline and (case.n, case.code) == (headline.n, headline.code)]
    return next(iter(same or failing), None)


def cause_place(report: Report, finding: Finding) -> tuple[str, str] | None:
    """Where the mistake is, and the line's text, unless that is where the rule broke."""
    file, line = finding.cause_file, finding.cause_line
    if not (file and line) or (file, line) == (finding.file, finding.line):
        return None
    text = "".join(report.sources.get(file, "").split("\n")[line - 1 : line])
    return f"{file}, line {line}", printable(shorten(text.strip().expandtabs(4), 200))


def place(finding: Finding) -> str | None:
    return f"{finding.file}, line {finding.line}" if finding.file else None
