"""Turns printed moves into pops and pushes, for the one judge.

It runs inside Python's guest, and on the host for C++, so of the grader's own it imports only the protocol.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from typing import Any, NoReturn, Protocol
from unicodedata import normalize

from grader.core import protocol
from grader.core.protocol import Reading, Stop, Way

_LONGEST_LINE = 1000
_MOST_REMEMBERED = 5000
CHUNK_BYTES = 2**16
_COLOUR = re.compile(r"\x1b\[[0-9;?]{0,20}[A-Za-z]").sub
_WORDS = re.compile(r"\w+").findall

Move = tuple[int, int, int | None]
"""From, to, and the item if it is stated."""


class Meanings(dict[bytes, Move | tuple[()]]):
    """What each line means. A solution prints the same few again and again, and matching is the dear part."""

    read: Callable[[bytes], Move | tuple[()]]
    largest_item = 0

    def __missing__(self, line: bytes) -> Move | tuple[()]:
        return self.read(line)


class Recorder(Protocol):
    operations: list[str]

    @property
    def count(self) -> int: ...
    @property
    def is_watched(self) -> bool: ...
    def flush(self) -> None: ...
    def end(self, stop: Stop, subject: str, detail: str, **facts: object) -> NoReturn: ...


class PrintedMoves:
    def __init__(
        self, reading: Reading, start: Iterable[Iterable[int]], n: int, recorder: Recorder, known: Meanings
    ) -> None:
        """`known` may have served for other cases with the same reading."""
        self.facts: dict[str, Any] = {}
        self._reading = reading
        self._recorder = recorder
        self._piles = [list(pile) for pile in start]
        self._pops = [protocol.pop(stack) for stack in range(len(self._piles))]
        self._pushes = [protocol.push_codes(stack, n) for stack in range(len(self._piles))]
        self._places = {label.casefold(): place for place, label in enumerate(reading["labels"])}
        self._is_loose = reading.get("is_loose", False)
        self._is_numbered = "<move>" in reading["move"] and not self._is_loose
        self._known = known
        self._partial = b""
        self._prompts: list[bytes] | None = None
        self._held = 0
        self._loose_labels: list[str] = []
        self._known.read = lambda line: self._read_line(line, line)
        if reading["move"] and not (self._is_loose or self._is_numbered):
            self._expect(reading["pattern"], n)

    def _expect(self, pattern: str, n: int) -> None:
        """Lines that are exactly as asked need no regular expression, and compiling one takes longer than a case."""
        known, labels = self._known, list(enumerate(self._reading["labels"]))
        items = (
            range(known.largest_item + 1, n + 1) if "<item>" in self._reading["move"] else [None][known.largest_item :]
        )
        for item in items[: _MOST_REMEMBERED // len(labels) ** 2]:
            for (source, start), (target, end) in permutations(labels, 2):
                known[pattern.format_map({"from": start, "to": end, "item": item}).encode()] = source, target, item
        known.largest_item = max(known.largest_item, n)
        known[b""] = ()

    @property
    def stated(self) -> int:
        return self._recorder.count // 2

    def make(self, moves: Iterable[Move]) -> None:
        piles, pops, pushes, operations = self._piles, self._pops, self._pushes, self._recorder.operations
        for source, target, named in moves:
            pile = piles[source]
            if not pile:
                operations.append(pops[source])
                self._reject(Stop.EMPTY_POP, self._reading["labels"][source], "")
            item = pile.pop()
            if named is not None and named != item:
                self._reject(Stop.WRONG_ITEM, self._reading["labels"][source], f"{named} {item}")
            piles[target].append(item)
            operations.append(pops[source])
            operations.append(pushes[target][item])
            if len(operations) >= protocol.BATCH:
                self._recorder.flush()

    def _reject(self, stop: Stop, subject: str, detail: str) -> NoReturn:
        facts = {"is_placed": self._recorder.is_watched, "has_read": self.facts.get("has_read", True)}
        facts["near_miss"] = self.facts.get("near_miss", "")
        self._recorder.end(stop, subject, detail, **facts)

    def hold_prompts(self) -> None:
        self._prompts = []

    def on_read(self, is_last: bool) -> None:
        """Whatever came before was a prompt."""
        if self._prompts is not None:
            self._prompts = None if is_last else []
            self.facts["has_read"] = True

    def on_print(self, data: bytes) -> None:
        if self._prompts is not None:
            self._prompts.append(data)
            self._held += len(data)
            if self._held > CHUNK_BYTES:  # Nobody's prompt is this long.
                self._release_prompts()
            return
        for start in range(0, len(data), CHUNK_BYTES):
            *lines, partial = (self._partial + data[start : start + CHUNK_BYTES]).split(b"\n")
            self._partial = partial[: _LONGEST_LINE + 1]
            self._take_lines(lines, are_moves=self._reading["by"] == Way.PRINTING)

    def _release_prompts(self) -> None:
        held, self._prompts = self._prompts, None
        self.on_print(b"".join(held or ()))

    def finish_printing(self) -> None:
        self._release_prompts()
        self.on_print(b"\n")

    def _take_lines(self, lines: list[bytes], are_moves: bool) -> None:
        if not are_moves:
            for line in lines:
                self._take_total(_tidy(line))
            return
        self.make(self._meanings(lines))

    def _meanings(self, lines: list[bytes]) -> Iterator[Move]:
        return self._numbered(lines) if self._is_numbered else filter(None, map(self._known.__getitem__, lines))  # type: ignore[arg-type]

    def _numbered(self, lines: list[bytes]) -> Iterator[Move]:
        known, number = self._known, self.stated + 1
        for line in lines:
            key = line.replace(b"%d" % number, b"\n", 1)
            if (meaning := known.get(key)) is None:
                meaning = self._read_line(line, key)
            if meaning:
                number += 1
                yield meaning

    def _take_total(self, text: str) -> bool:
        m = re.fullmatch(self._reading["total"], text) if self._reading["total"] else None
        if m:
            self.facts["total"] = min(int(m["count"].replace(",", "")), 2**53)
        return bool(m)

    def _read_line(self, line: bytes, key: bytes) -> Move | tuple[()]:
        text = _tidy(line)
        if self._is_loose:
            return self._read_loosely(text)
        m = re.fullmatch(self._reading["move"], text)
        is_plainly_a_move = m and {m["from"].casefold(), m["to"].casefold()} <= self._places.keys()
        if not is_plainly_a_move and self._take_total(text):
            return ()
        ends = (m["from"], m["to"]) if m else ()
        is_prose = all(len(end) > 1 and not end.isdecimal() and end.casefold() not in self._places for end in ends)
        if not m or is_prose:  # "Welcome to Hanoi" has the shape of "{from} to {to}".
            if text and not self.stated:
                self.facts.setdefault("detail", text[:200])
            meaning: Move | tuple[()] = ()
            can_be_remembered = key == line and self.stated > 0
            if "near_miss" not in self.facts and sum(word in self._reading["labels"] for word in _WORDS(text)) == 2:
                self.facts["near_miss"], can_be_remembered = text[:200], False
        else:
            fields = m.groupdict()
            if self._is_numbered and int(fields["move"]) != self.stated + 1:
                self._reject(Stop.WRONG_NUMBER, str(self.stated + 1), fields["move"])
            item = int(fields["item"]) if "item" in fields else None
            meaning = self._place(fields["from"], text), self._place(fields["to"], text), item
            # The key may stand for other lines only if what was taken out of it was the move's number.
            can_be_remembered = not self._is_numbered or (
                m.span("move") == (at := text.find(number := str(self.stated + 1)), at + len(number))
                and b"\x1b" not in line
            )
        if can_be_remembered and len(self._known) < _MOST_REMEMBERED and len(key) <= _LONGEST_LINE:
            self._known[key] = meaning
        return meaning

    def _place(self, label: object, whole: object) -> int:
        if (place := self._place_named(label)) is None:
            self._reject(Stop.UNKNOWN_LABEL, str(label), str(whole))
        return place

    def _place_named(self, name: object) -> int | None:
        key = normalize("NFC", str(name)).casefold() if type(name) in (str, int) else ""
        return self._places.get((key.lstrip("0") or "0") if key not in self._places and key.isdecimal() else key)

    def _read_loosely(self, text: str) -> Move | tuple[()]:
        """Only for feedback: any line that names two stacks, in any of the usual ways."""
        count, words = len(self._piles), _WORDS(text)
        usual = [self._reading["labels"], "ABCDEFGH"[:count], "12345678"[:count], "01234567"[:count]]
        for labels in map(list, [self._loose_labels] if self._loose_labels else usual):
            named = [(place, labels.index(word)) for place, word in enumerate(words) if word in labels][-2:]
            if len(named) == 2 and named[0][1] != named[1][1]:
                self._loose_labels = labels
                (_, first), (at, second) = named
                return (second, first, None) if "from" in words[max(0, at - 2) : at] else (first, second, None)
        return ()


def without_colour(text: str) -> str:
    return _COLOUR("", text) if "\x1b" in text else text


def _tidy(line: bytes) -> str:
    text = line.decode(errors="replace") if len(line) <= _LONGEST_LINE else f"{line[:200].decode(errors='ignore')} \0"
    return normalize("NFC", " ".join(without_colour(text).split()))
