import yaml

from grader.render import Context
from grader.report import Report

# libyaml, where PyYAML was built with it, writes the same thing several times faster.
_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_NEVER_FOLD = 10**6  # A fold could put a student's `::` at the start of a line in a CI log.


def render(report: Report, context: Context) -> str:
    return yaml.dump(report.to_dict(), Dumper=_DUMPER, sort_keys=False, default_flow_style=None, width=_NEVER_FOLD)
