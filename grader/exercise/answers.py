"""How a student's code gives its answer. A pattern becomes a regular expression here, which only the guest runs."""

import re
from itertools import pairwise
from string import Formatter
from typing import NamedTuple

from grader.core.protocol import Reading, Way

RETURNED = "returned"
_NUMBER = r"\d{1,20}"
_WORD = r"\w{1,40}"  # Bounded, as lines are, so that no line is slow to match.


class Answer(NamedTuple):
    by: Way
    labels: tuple[str, ...]
    """What each stack is called in the student's terms."""
    pattern: str = ""
    total: str = ""
    """A pattern, or RETURNED."""

    def example(self, source: int, target: int) -> str:
        """The first move, in the pattern."""
        return self.pattern.format_map({"from": self.labels[source], "to": self.labels[target], "item": 1, "move": 1})

    def example_total(self, n: int, count: int) -> str:
        return self.total.format(n=n, count=count)

    def reading(self) -> Reading:
        is_line = self.total not in ("", RETURNED)
        return {
            "by": self.by,
            "labels": self.labels,
            "pattern": self.pattern,
            "move": move_expression(self.pattern, self.labels) if self.pattern else "",
            "total": total_expression(self.total) if is_line else "",
            "returns_total": self.total == RETURNED,
        }


def move_expression(pattern: str, labels: tuple[str, ...]) -> str:
    """A mistake in the pattern is a ValueError."""
    pieces = _pieces(pattern, ("from", "to"), ("item", "move"))
    touching = [{first, second} for first, second in pairwise(pieces) if _is_field(first) and _is_field(second)]
    if any(pair != {"{from}", "{to}"} for pair in touching):
        raise ValueError("a number could not be told from what touches it; put a space or a sign between them")
    known = "|".join(_expression(re.findall(r"\w+|\s+|\S", label), {}) for label in sorted(labels, key=len)[::-1])
    # A word that is no label fits too, so that it can be reported, unless then any word would.
    label = known if touching else f"{known}|{_NUMBER if all(map(str.isdigit, labels)) else _WORD}"
    return _whole_line(pieces, {"from": label, "to": label, "item": _NUMBER, "move": _NUMBER})


def total_expression(pattern: str) -> str:
    pieces = _pieces(pattern, ("count",), ("n",))
    return _whole_line(pieces, {"count": rf"{_NUMBER}(?:,\d\d\d){{0,6}}", "n": _NUMBER})


def _pieces(pattern: str, required: tuple[str, ...], optional: tuple[str, ...]) -> list[str]:
    """Words, signs, runs of spaces, and placeholders in their braces."""
    pieces: list[str] = []
    advice = "use " + ", ".join(f"{{{name}}}" for name in (*required, *optional))
    if "\n" in pattern.strip():
        raise ValueError("a pattern is one line")
    try:
        parts = list(Formatter().parse(re.sub(r"(?<!\.)\.$", "", pattern.strip()).strip()))
    except ValueError:
        raise ValueError(f"a brace has no partner; {advice}, and write a brace itself twice") from None
    for text, name, specification, conversion in parts:
        pieces += re.findall(r"\w+|\s+|\S", text)
        if name is not None:
            if name not in (*required, *optional) or specification or conversion:
                raise ValueError(f"{{{name}{':' * bool(specification)}{specification}}} is no placeholder; {advice}")
            if f"{{{name}}}" in pieces:
                raise ValueError(f"{{{name}}} is there twice; keep one")
            pieces.append(f"{{{name}}}")
    if missing := [name for name in required if f"{{{name}}}" not in pieces]:
        raise ValueError(f"it has no {{{missing[0]}}}; {advice}")
    return pieces


def _is_field(piece: str) -> bool:
    return len(piece) > 1 and piece.startswith("{")


def _whole_line(pieces: list[str], fields: dict[str, str]) -> str:
    return rf"(?i){_expression(pieces, fields)} ?\.?"


def _expression(pieces: list[str], fields: dict[str, str]) -> str:
    """For a line whose spaces have been made single. They are needed between words, and do not matter beside a sign."""
    parts: list[str] = []
    was_word = was_space = False
    for piece in pieces:
        if piece.isspace():
            was_space = True
            continue
        is_word = _is_field(piece) or bool(re.match(r"\w", piece))
        gap = " " * was_space if was_word and is_word else " ?" * bool(parts)
        parts.append(gap + (f"(?P<{piece[1:-1]}>{fields[piece[1:-1]]})" if _is_field(piece) else re.escape(piece)))
        was_word, was_space = is_word, False
    return "".join(parts)
