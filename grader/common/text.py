"""Keeps other people's text harmless in every format."""

import codecs
import re
from collections.abc import Iterable
from itertools import groupby

# Controls, surrogates, line and direction overrides, and the two characters that XML forbids besides.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
_NOT_FOR_FILES = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")


def printable(text: str) -> str:
    """One line, with whatever could act on a terminal or break a format spelt out as an escape."""
    if not text.isprintable():
        text = re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)
    # The CI runners of GitHub and Azure obey these wherever they stand in a log.
    return text.replace("##[", "## [").replace("##vso[", "## vso[")


def printable_lines(text: str) -> list[str]:
    if text.replace("\n", "").isprintable() and "##" not in text:  # As nearly all is, and this is many times quicker.
        return text.split("\n")
    return [printable(line.expandtabs(4)) for line in text.split("\n")]


def without_ci_commands(text: str) -> str:
    """GitHub's runner also obeys `::` at the start of a line, however far it is indented."""
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1: ", text)


def shorten(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "x", "z", "ch", "sh")) else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def is_text_encoding(name: str) -> bool:
    """Whether an editor could have saved source code in it."""
    try:
        return b"a=1".decode(name) == "a=1" and codecs.lookup(name).name not in _NOT_FOR_FILES
    except (LookupError, ValueError):
        return False


def listed(names: list[str] | tuple[str, ...], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def ranges(numbers: Iterable[int]) -> str:
    """Like 1-6,20."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(sorted(set(numbers))), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
