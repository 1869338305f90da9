"""Works out a pattern, its labels and its total from the lines that a right solution gave. Pure."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from grader.core import trace
from grader.core.judge import Judge
from grader.core.puzzle import Case
from grader.exercise.answers import EAST_ASIAN

_WORD = r"\d+|[^\W\d]+"
_UNSPACED_WORD = rf"\d+|[{EAST_ASIAN}]|[^\W\d{EAST_ASIAN}]+"


class Wording(NamedTuple):
    pattern: str
    labels: list[str]
    other_lines: list[str]


def find_wording(text: str, case: Case) -> Wording | None:
    lines = [" ".join(line.split()) for line in text.splitlines() if line.strip()]
    return _wording(lines, case, _WORD) or _wording(lines, case, _UNSPACED_WORD)


def _wording(lines: list[str], case: Case, word: str) -> Wording | None:
    rows = {line: re.findall(rf"{word}|\W", line) for line in lines}
    for keeps_first_word in (False, True):
        alike: dict[str, list[str]] = defaultdict(list)
        for line in lines:
            shape = re.sub(word, "w", line)
            alike[shape + rows[line][0] * keeps_first_word].append(line)
        for moves in alike.values():
            if len(moves) == case.target_moves and (found := _fit([rows[line] for line in moves], case)):
                return Wording(*found, [line for line in lines if line not in moves])
    return None


def find_total(wording: Wording, case: Case) -> str | None:
    lines = (line for line in reversed(wording.other_lines) if re.search(rf"\b{case.target_moves}\b", line))
    if line := next(lines, None):
        line = re.sub(rf"\b{case.target_moves}\b", "{count}", _escaped(line), count=1)
        return re.sub(rf"\b{case.n}\b", "{n}", line, count=1)
    return None


def _fit(rows: list[list[str]], case: Case) -> tuple[str, list[str]] | None:
    columns = list(zip(*rows, strict=True))
    varying = [place for place, column in enumerate(columns) if len(set(column)) > 1]
    for source, target in permutations(varying, 2) if len(varying) <= 4 else ():
        for labels, items in _solutions(columns[source], columns[target], case):
            numbers = {tuple(range(1, len(rows) + 1)): "{move}", items: "{item}"}
            fields = {source: "{from}", target: "{to}"}
            for place in set(varying) - {source, target}:
                column = tuple(int(word) if word.isdecimal() else -1 for word in columns[place])
                fields[place] = numbers.get(column, "")
            if all(fields.values()):
                return "".join(fields.get(place, _escaped(word)) for place, word in enumerate(rows[0])), labels
    return None


def _solutions(
    sources: tuple[str, ...], targets: tuple[str, ...], case: Case
) -> Iterator[tuple[list[str], tuple[int, ...]]]:
    """Each way of giving the words to the stacks by which the moves solve the case, with the items that then move."""
    words = sorted({*sources, *targets})
    for labels in map(list, permutations(words)) if len(words) == len(case.puzzle.start) else ():
        judge, items = Judge(case.puzzle), []
        for source, target in zip(map(labels.index, sources), map(labels.index, targets), strict=True):
            items.append(item := next(reversed(judge.position[source]), 0))
            judge.feed(trace.pop(source) + trace.push(target, item))
        if not judge.violation and judge.position in case.puzzle.goals:
            yield labels, tuple(items)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
