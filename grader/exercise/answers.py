"""How a student's code gives its answer. A pattern becomes a regular expression here, which printed.py runs."""

import re
from functools import cache
from itertools import pairwise
from string import Formatter
from typing import NamedTuple, TypedDict
from unicodedata import normalize

from grader.core.words import Way

RETURNED = "returned"
# All are bounded, as lines are, so that no line is slow to match.
_NUMBER = r"-?\d{1,20}(?:\.\d{1,20})?"
_COUNT = r"-?\d{1,20}(?:,\d\d\d){0,6}(?:\.\d{1,20})?"
_WORD = r"\w{1,40}"
# Chinese, Japanese and Korean letters, beside which a space means nothing.
EAST_ASIAN = "\u1100-\u11ff\u3005-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD_OF_ONE_SCRIPT = rf"[^\W{EAST_ASIAN}]{{1,40}}|[{EAST_ASIAN}]{{1,40}}"
_IDEOGRAPHIC_SIGNS = str.maketrans("\u3002\u3001", ".,")


class Reading(TypedDict):
    """How to read the answer, in a form that can be sent to a guest."""

    by: Way
    labels: tuple[str, ...]
    pattern: str
    move: str
    """A regular expression for a line in its plain form; or empty."""
    total: str
    """The same for the line that gives the total."""
    returns_total: bool
    is_east_asian: bool
    is_loose: bool
    """For feedback: take whatever looks like a move."""


def plain_form(text: str, *, is_east_asian: bool = False) -> str:
    """A line with single spaces, and with the plain form of each full-width sign."""
    if text.isascii():
        return " ".join(text.split())
    plain = " ".join(normalize("NFKC", text).translate(_IDEOGRAPHIC_SIGNS).split())
    if not is_east_asian:
        return plain
    words = plain.split(" ")
    gaps = ("" if _has_east_asian(before[-1] + after[0]) else " " for before, after in pairwise(words))
    return words[0] + "".join(gap + word for gap, word in zip(gaps, words[1:], strict=True))


def _has_east_asian(text: str) -> bool:
    return not text.isascii() and bool(re.search(f"[{EAST_ASIAN}]", text))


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

    @cache  # noqa: B019  (An exercise has one answer, and a class asks for this once for each student.)
    def reading(self) -> Reading:
        is_line = self.total not in ("", RETURNED)
        return {
            "by": self.by,
            "labels": self.labels,
            "pattern": self.pattern,
            "move": self.move_expression() if self.pattern else "",
            "total": self.total_expression() if is_line else "",
            "returns_total": self.total == RETURNED,
            "is_east_asian": self._is_east_asian,
            "is_loose": False,
        }

    def move_expression(self) -> str:
        """A mistake in the pattern is a ValueError."""
        pieces = _pieces(self._plain(self.pattern), ("from", "to"), ("item", "move"))
        touching = [{first, second} for first, second in pairwise(pieces) if _is_field(first) and _is_field(second)]
        if any(pair != {"{from}", "{to}"} for pair in touching):
            raise ValueError("a number could not be told from what touches it; put a space or a sign between them")
        labels = sorted(map(self._plain, self.labels), key=len, reverse=True)
        known = "|".join(_expression(_split(label), {}, " ") for label in labels)
        # The space beside an East Asian label is gone from the line.
        gap = " ?" if _has_east_asian("".join(labels)) else " "
        may_touch = touching or (gap != " " and re.search(r"\{(from|to)\}\s+\{(from|to)\}", self.pattern))
        # A word that is no label fits too, so that it can be reported, unless then any word would.
        label = known if may_touch else f"{known}|{self._other_label}"
        return _whole_line(pieces, {"from": label, "to": label, "item": _NUMBER, "move": _NUMBER}, gap)

    def total_expression(self) -> str:
        """A mistake in the pattern is a ValueError."""
        pieces = _pieces(self._plain(self.total), ("count",), ("n",))
        return _whole_line(pieces, {"count": _COUNT, "n": _NUMBER}, " ")

    @property
    def _is_east_asian(self) -> bool:
        return _has_east_asian("".join([self.pattern, self.total, *self.labels]))

    @property
    def _other_label(self) -> str:
        if all(label.isdigit() for label in self.labels):
            return r"-?\d{1,20}"
        return _WORD_OF_ONE_SCRIPT if self._is_east_asian else _WORD

    def _plain(self, text: str) -> str:
        if "\n" in text.strip():
            raise ValueError("a pattern is one line")
        return plain_form(text, is_east_asian=self._is_east_asian)


def _split(text: str) -> list[str]:
    return re.findall(r"\w+|\s+|\S", text)


def _pieces(pattern: str, required: tuple[str, ...], optional: tuple[str, ...]) -> list[str]:
    """Words, signs, runs of spaces, and placeholders in their braces."""
    pieces: list[str] = []
    advice = "use " + ", ".join(f"{{{name}}}" for name in (*required, *optional))
    try:
        parts = list(Formatter().parse(re.sub(r"(?<!\.)\.$", "", pattern.strip()).strip()))
    except ValueError:
        raise ValueError(f"a brace has no partner; {advice}, and write a brace itself twice") from None
    for text, name, specification, conversion in parts:
        pieces += _split(text)
        if name is not None:
            if name not in (*required, *optional) or specification or conversion:
                written = f"{name}:{specification}" if specification else name
                raise ValueError(f"{{{written}}} is no placeholder; {advice}")
            if f"{{{name}}}" in pieces:
                raise ValueError(f"{{{name}}} is there twice; keep one")
            pieces.append(f"{{{name}}}")
    if missing := [name for name in required if f"{{{name}}}" not in pieces]:
        raise ValueError(f"it has no {{{missing[0]}}}; {advice}")
    return pieces


def _is_field(piece: str) -> bool:
    return len(piece) > 1 and piece.startswith("{")


def _whole_line(pieces: list[str], fields: dict[str, str], gap: str) -> str:
    return rf"(?i){_expression(pieces, fields, gap)} ?\.?"


def _expression(pieces: list[str], fields: dict[str, str], gap: str) -> str:
    """A space between two words is matched by `gap`. One beside a sign does not matter."""
    parts: list[str] = []
    was_word = was_space = False
    for piece in pieces:
        if piece.isspace():
            was_space = True
            continue
        is_word = _is_field(piece) or bool(re.match(r"\w", piece))
        if was_word and is_word:
            parts.append(gap if was_space else "")
        elif parts:
            parts.append(" ?")
        parts.append(f"(?P<{piece[1:-1]}>{fields[piece[1:-1]]})" if _is_field(piece) else re.escape(piece))
        was_word, was_space = is_word, False
    return "".join(parts)
