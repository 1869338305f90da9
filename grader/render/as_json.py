import json

from grader.model.report import Report
from grader.render import Context


def render(report: Report, context: Context) -> str:
    return json.dumps(report.to_dict(), indent=2) + "\n"
