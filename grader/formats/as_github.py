"""For a GitHub Actions log: the text report, annotations on the student's lines, and a step summary."""

import re

from grader.core.report import Finding, Report
from grader.formats import Context, as_text, labels

_MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY_ESCAPES = _MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
_LONGEST_MESSAGE = 4096


def render(report: Report, context: Context) -> str:
    annotations = "".join(_annotation(report, finding, context) for finding in report.findings)
    return as_text.render(report, context) + annotations


def summary(report: Report) -> str:
    """Markdown. All of the student's text is inside a fence that it cannot close."""
    text = as_text.render(report, Context())
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"## Score: {labels.score(report)} ({report.status})\n\n{fence}text\n{text}{fence}\n"


def _annotation(report: Report, finding: Finding, context: Context) -> str:
    properties = {"title": f"{report.exercise}: {finding.code}"}
    # A student reads it beside the line, so it goes where the mistake is.
    file, line = (finding.cause_file, finding.cause_line) if finding.cause_file else (finding.file, finding.line)
    if file:
        properties = {"file": context.path_of(file), "line": str(line), **properties}
    written = ",".join(f"{name}={value.translate(_PROPERTY_ESCAPES)}" for name, value in properties.items())
    message = "\n".join(filter(None, (finding.message, finding.rule, finding.hint)))[:_LONGEST_MESSAGE]
    return f"::{finding.severity} {written}::{message.translate(_MESSAGE_ESCAPES)}\n"
