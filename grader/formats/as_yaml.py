import json
from dataclasses import replace
from functools import lru_cache

import yaml

from grader.core.report import CaseReport, Report, plain
from grader.formats import Context

# libyaml, where PyYAML was built with it, writes the same thing several times faster.
_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_NEVER_FOLD = 10**6  # A fold could put a student's `::` at the start of a line in a CI log.


def render(report: Report, context: Context) -> str:
    # A mapping can be written key by key, and in a class the long parts are the same again and again.
    entries = replace(report, cases=()).to_dict().items()
    return "".join(
        _cases(report.cases) if key == "cases" else _entry(json.dumps({key: value})) for key, value in entries
    )


@lru_cache(maxsize=256)
def _cases(cases: tuple[CaseReport, ...]) -> str:
    return _entry(json.dumps({"cases": plain(cases)}))


@lru_cache(maxsize=256)
def _entry(as_json: str) -> str:
    entry = json.loads(as_json)
    is_scalar = not any(isinstance(value, list) for value in entry.values())
    return yaml.dump(
        entry, Dumper=_DUMPER, sort_keys=False, default_flow_style=False if is_scalar else None, width=_NEVER_FOLD
    )
