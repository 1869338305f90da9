import json

from grader.core.report import Report
from grader.formats import Context


def render(report: Report, context: Context) -> str:
    return json.dumps(report.to_dict(), indent=2) + "\n"
