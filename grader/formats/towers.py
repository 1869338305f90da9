"""Draws positions side by side in plain text."""

from itertools import zip_longest

from grader.common.text import shorten
from grader.core.report import Finding

Stacks = dict[str, tuple[int, ...]]

_TALLEST = 6
_GAP = "     "


def positions(finding: Finding) -> dict[str, Stacks]:
    """The positions that a finding shows, under their titles."""
    if finding.actual is None:
        return {}
    if finding.expected:
        return {"expected": finding.expected, "actual": finding.actual}
    if finding.before:
        return {"before": finding.before, "after": finding.actual}
    return {"at that moment": finding.actual}


def draw(titled: dict[str, Stacks], width: int) -> list[str]:
    """As towers if they fit, and else as lists."""
    piles = [pile for stacks in titled.values() for pile in stacks.values()]
    if not piles:
        return []
    height = max(map(len, piles)) + 1
    largest = max((item for pile in piles for item in pile), default=1)
    if height <= _TALLEST + 1 and largest < 10:
        lines = _side_by_side([_towers(title, stacks, height, largest) for title, stacks in titled.items()])
        if max(map(len, lines)) <= width:
            return lines
    column = (width - len(_GAP)) // len(titled)
    return _side_by_side([_lists(title, stacks, column) for title, stacks in titled.items()])


def _towers(title: str, stacks: Stacks, height: int, largest: int) -> list[str]:
    width = max(2 * largest + 1, *map(len, stacks)) | 1
    columns = [
        [
            *["|"] * (height - len(pile)),
            *(f"{'-' * item}{item}{'-' * item}" for item in reversed(pile)),
            "=" * width,
            name,
        ]
        for name, pile in stacks.items()
    ]
    return [f"{title}:", *(" ".join(cell.center(width) for cell in row) for row in zip(*columns, strict=True))]


def _lists(title: str, stacks: Stacks, width: int) -> list[str]:
    indent = max(map(len, stacks)) + 1
    lines = [f"{title} (top last):"]
    for name, pile in stacks.items():
        items, room = " ".join(map(str, pile)) or "-", max(8, width - indent)
        lines.append(name.ljust(indent) + shorten(items[::-1], room)[::-1])  # The top is the end that matters.
    return lines


def _side_by_side(blocks: list[list[str]]) -> list[str]:
    widths = [max(map(len, block)) for block in blocks]
    rows = zip_longest(*blocks, fillvalue="")
    return [_GAP.join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows]
