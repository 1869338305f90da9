import json

from grader.render import Context
from grader.report import Report


def render(report: Report, context: Context) -> str:
    return json.dumps(report.to_dict(), indent=2) + "\n"
