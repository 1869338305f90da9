"""Runs edited code, cheaply: only the statements that change are compiled, and a loop is cut short without a trap."""

from collections.abc import Sequence

from .. import parsing
from ..parsing import Parsed, Statement
from .scope import Patch, Text


class TooLong(BaseException):
    """The edited code has taken far more steps than its moves need."""


class StepCounter:
    def __init__(self, most: int) -> None:
        self._left = most

    def __call__(self, *_: object) -> None:
        self._left -= 1
        if self._left < 0:
            raise TooLong


def edited(path: str, parsed: Parsed, patches: Sequence[Patch], guards_prints: bool) -> list[Statement]:
    text = Text(parsed.text)
    statements = []
    for statement in parsed.statements:
        start, end = text.whole_span(statement.node)
        if own := sorted(patch for patch in patches if start <= patch[0] <= end):
            pieces = []
            for first, last, new in own:
                if first < start:
                    raise SyntaxError("two edits overlap")
                pieces += [text.data[start:first].decode(), new]
                start = last
            code = "".join(pieces) + text.data[start:end].decode()
            statement = statement._replace(code=parsing.compile_text(path, code, guards_prints))
        statements.append(statement)
    return statements
