"""A trace as JSON Lines, one operation a line."""

import json
from functools import cache
from itertools import islice, starmap
from typing import BinaryIO

from grader.core import trace
from grader.core.puzzle import Case
from grader.exercise.model import Exercise

_LINES_AT_ONCE = 4096


def write(stream: BinaryIO, exercise: Exercise, case: Case, operations: str) -> None:
    number = next(place for place, other in enumerate(exercise.cases, 1) if other is case)

    @cache
    def line(is_push: bool, stack: int, item: int) -> bytes:
        fields = {
            "n": case.n,
            "op": "push" if is_push else "pop",
            "stack": exercise.stacks[stack],
            "item": item or None,
            "case": number,
        }
        return json.dumps(fields).encode() + b"\n"

    lines = starmap(line, trace.operations(operations, case.puzzle.start))
    while batch := b"".join(islice(lines, _LINES_AT_ONCE)):
        stream.write(batch)
