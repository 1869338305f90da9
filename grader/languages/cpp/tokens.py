"""A file's tokens, from the compiler's own lexer. Comments and the preprocessor's lines are left out."""

import re
from itertools import accumulate, pairwise
from typing import NamedTuple

PATH = "/build/lexed"
_DUMPED = re.compile(rf"(?ms)^(\w+) '.*?\tLoc=<{PATH}:(\d+):(\d+)>$")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Token(NamedTuple):
    text: str
    start: int
    end: int
    """These two count bytes."""


class FunctionSpan(NamedTuple):
    """Of a function outside any other, by the places of its tokens."""

    name: str
    first: int
    brace: int
    last: int
    """Its closing brace, or the file's last token if there is none."""


def read(dump: str, source: bytes) -> list[Token]:
    line_starts = [0, *accumulate(len(line) + 1 for line in source.split(b"\n"))]
    found = [(kind, line_starts[int(line) - 1] + int(column) - 1) for kind, line, column in _DUMPED.findall(dump)]
    tokens = []
    is_in_directive = False
    for (kind, start), (_, end) in pairwise([*found, ("", len(source))]):
        text = source[start:end].decode(errors="replace")
        if not (plain := text.replace("\\\n", "")).strip():
            is_in_directive = is_in_directive and "\n" not in plain
        elif kind == "hash":
            is_in_directive = True
        elif kind != "comment" and not is_in_directive:
            tokens.append(Token(text, start, end))
    return tokens


def place_at(tokens: list[Token], offset: int) -> int | None:
    return next((place for place, token in enumerate(tokens) if token.start == offset), None)


def partner(tokens: list[Token], place: int) -> int | None:
    """The place of the bracket that closes this one, or that this one closes."""
    bracket = tokens[place].text
    openers = {closer: opener for opener, closer in _CLOSERS.items()}
    other = _CLOSERS.get(bracket) or openers[bracket]
    depth = 0
    for each in range(place, len(tokens)) if bracket in _CLOSERS else range(place, -1, -1):
        depth += (tokens[each].text == bracket) - (tokens[each].text == other)
        if not depth:
            return each
    return None


def definitions(tokens: list[Token]) -> list[FunctionSpan]:
    """Of the functions that stand outside any braces."""
    found = []
    first = place = 0
    name = ""
    is_old_style = False  # Then the types of the parameters stand between the brackets and the brace.
    while place < len(tokens):
        text = tokens[place].text
        if text == "(":
            name = name or tokens[place - 1].text
            inside = tokens[place + 1 : (place := partner(tokens, place) or len(tokens))]
            is_old_style = is_old_style or (_are_names(inside) and _is_word(tokens, place + 1))
        elif text == "{":
            brace, place = place, partner(tokens, place) or len(tokens) - 1
            if name:
                found.append(FunctionSpan(name, first, brace, place))
                first, name, is_old_style = place + 1, "", False
        elif text == ";" and not is_old_style:
            first, name = place + 1, ""
        place += 1
    return found


def headings(tokens: list[Token]) -> set[str]:
    """The names that stand before a function's body, even in a file whose brackets do not match."""
    found, pending = set(), set()
    for token, following in pairwise(tokens):
        if following.text == "(":
            pending.add(token.text)
        elif following.text == "{":
            found |= pending
        if following.text in (";", "{", "}"):
            pending = set()
    return found


def _are_names(tokens: list[Token]) -> bool:
    return bool(tokens) and all(token.text == "," for token in tokens[1::2]) and tokens[0].text != "void"


def _is_word(tokens: list[Token], place: int) -> bool:
    return place < len(tokens) and tokens[place].text.isidentifier()
