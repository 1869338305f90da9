"""Turns printed moves into pops and pushes, for the one judge. It runs in Python's guest, and on the host for C++."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from typing import NoReturn, Protocol

from grader.core import trace
from grader.core.words import Stop, Way
from grader.exercise.answers import Reading, plain_form

CHUNK_BYTES = 2**16
_LONGEST_LINE = 1000
_LONGEST_QUOTE = 200
_MOST_REMEMBERED = 5000
# Or any other command to a terminal. ECMA-48 has three forms: a control sequence, a control string, a plain escape.
_COLOUR = re.compile(r"\a|\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\a\x1b]{0,200}(?:\a|\x1b\\)|[ -/]?[0-Z\\^-~])").sub
_WORDS = re.compile(r"\w+").findall

Move = tuple[int, int, float | None]
"""From, to, and the item if it is stated."""


class Meanings(dict[bytes, Move | None]):
    """The move that each line states, if any. A solution prints the same few again and again, and matching is slow."""

    read: Callable[[bytes], Move | None]
    largest_item = -1

    def __missing__(self, line: bytes) -> Move | None:
        return self.read(line)


class Recorder(Protocol):
    operations: list[str]
    """Those that have not been sent yet."""
    batch: int

    @property
    def count(self) -> int: ...
    def flush(self) -> None: ...
    def end(self, stop: Stop, subject: str = "", detail: str = "") -> NoReturn: ...


class PrintedMoves:
    def __init__(
        self, reading: Reading, start: Iterable[Iterable[int]], n: int, recorder: Recorder, known: Meanings
    ) -> None:
        """`known` may have served for other cases with the same reading."""
        self.total: tuple[float, float | None] | None = None
        """The number of moves that the code gave, and the n that it gave it for."""
        self.first_other_line = ""
        self.near_miss = ""
        self.is_input_unread = False
        self._reading = reading
        self._n = n
        self._recorder = recorder
        self._piles = [list(pile) for pile in start]
        self._pops = [trace.pop(stack) for stack in range(len(self._piles))]
        self._pushes = [trace.push_codes(stack, n) for stack in range(len(self._piles))]
        self._stacks = {self._plain(label).casefold(): stack for stack, label in enumerate(reading["labels"])}
        self._is_numbered = "<move>" in reading["move"] and not reading["is_loose"]
        self._partial_line = b""
        self._prompts: bytearray | None = None
        self._loose_labels: list[str] = []
        self._known = known
        known.read = lambda line: self._read_line(line, line)
        if reading["move"] and not (reading["is_loose"] or self._is_numbered):
            self._expect_exact_lines()

    def _expect_exact_lines(self) -> None:
        """Lines that are exactly as asked need no regular expression, and compiling one takes longer than a case."""
        known, labels = self._known, list(enumerate(self._reading["labels"]))
        items: list[int | None] = []
        if "<item>" in self._reading["move"]:
            items += range(max(known.largest_item, 0) + 1, self._n + 1)
        elif known.largest_item < 0:
            items.append(None)
        for item in items[: _MOST_REMEMBERED // len(labels) ** 2]:
            for (source, start), (target, end) in permutations(labels, 2):
                line = self._reading["pattern"].format_map({"from": start, "to": end, "item": item})
                known[line.encode()] = source, target, item
        known.largest_item = max(known.largest_item, self._n)
        known[b""] = None

    @property
    def stated(self) -> int:
        return self._recorder.count // 2

    @property
    def position(self) -> tuple[tuple[int, ...], ...]:
        return tuple(map(tuple, self._piles))

    def make(self, moves: Iterable[Move]) -> None:
        piles, pops, pushes = self._piles, self._pops, self._pushes
        operations, batch = self._recorder.operations, self._recorder.batch
        for source, target, named in moves:
            pile = piles[source]
            if not pile or source == target or (named is not None and named != pile[-1]):
                self._refuse(source, target, named)
            item = pile.pop()
            piles[target].append(item)
            operations.append(pops[source])
            operations.append(pushes[target][item])
            if len(operations) >= batch:
                self._recorder.flush()

    def _refuse(self, source: int, target: int, named: float | None) -> NoReturn:
        label, pile = self._reading["labels"][source], self._piles[source]
        if named is not None and named not in range(1, self._n + 1):
            self._recorder.end(Stop.NO_SUCH_ITEM, label, str(named))
        if source == target:
            self._recorder.end(Stop.SAME_STACK, label)
        if not pile:
            self._recorder.operations.append(self._pops[source])
            self._recorder.end(Stop.EMPTY_POP, label)
        self._recorder.end(Stop.WRONG_ITEM, label, f"{named} {pile[-1]}")

    def expect_input(self) -> None:
        """Whatever is printed before the input has been read is a prompt."""
        self._prompts = bytearray()
        self.is_input_unread = True

    def on_read(self, is_last: bool) -> None:
        self.is_input_unread = False
        if self._prompts is not None:
            self._prompts = None if is_last else bytearray()

    def on_print(self, data: bytes) -> None:
        if self._prompts is not None:
            self._prompts += data
            if len(self._prompts) > CHUNK_BYTES:  # Nobody's prompt is this long.
                self.release_prompts()
            return
        for start in range(0, len(data), CHUNK_BYTES):
            *lines, partial = (self._partial_line + data[start : start + CHUNK_BYTES]).split(b"\n")
            self._partial_line = partial[: _LONGEST_LINE + 1]
            if self._reading["by"] == Way.PRINTING:
                self._take_moves(lines)
            else:
                for line in lines:
                    self._take_total(self._text_of(line))

    def finish_printing(self) -> None:
        self.release_prompts()
        self.on_print(b"\n")

    def release_prompts(self) -> None:
        """Read what was held back as a prompt, since no read has followed it."""
        held, self._prompts = self._prompts, None
        self.on_print(bytes(held or b""))

    def _take_moves(self, lines: list[bytes]) -> None:
        if self._is_numbered:
            self.make(self._numbered_moves(lines))
        else:
            self.make(filter(None, map(self._known.__getitem__, lines)))

    def _numbered_moves(self, lines: list[bytes]) -> Iterator[Move]:
        """No two such lines are alike, so each is remembered with its number taken out."""
        known, number = self._known, self.stated + 1
        for line in lines:
            key = line.replace(b"%d" % number, b"\n", 1)
            move = known.get(key) if key in known else self._read_line(line, key)
            if move:
                number += 1
                yield move

    def _take_total(self, text: str) -> bool:
        match = re.fullmatch(self._reading["total"], text) if self._reading["total"] else None
        if match:
            n = match.groupdict().get("n")
            self.total = _number(match["count"].replace(",", "")), None if n is None else _number(n)
        return bool(match)

    def _read_line(self, line: bytes, key: bytes) -> Move | None:
        text = self._text_of(line)
        if self._reading["is_loose"]:
            return self._read_loosely(text)
        match = re.fullmatch(self._reading["move"], text)
        ends = (match["from"], match["to"]) if match else ()
        names_two_stacks = bool(ends) and all(end.casefold() in self._stacks for end in ends)
        if not names_two_stacks and self._take_total(text):
            return None
        if not match or all(map(self._is_prose, ends)):
            # The first lines are quoted in feedback, so each case must come upon them itself.
            is_quoted = self._note_other_line(line, text)
            if key == line and not is_quoted:
                self._remember(key, None)
            return None
        move = self._stated_move(match)
        if not self._is_numbered or self._is_only_number_taken_out(match, line):
            self._remember(key, move)
        return move

    def _is_prose(self, word: str) -> bool:
        """As in "Welcome to Hanoi", which has the shape of "{from} to {to}"."""
        return len(word) > 1 and not word.lstrip("-").isdecimal() and word.casefold() not in self._stacks

    def _note_other_line(self, line: bytes, text: str) -> bool:
        quote = " ".join(_decoded(line).split())[:_LONGEST_QUOTE]
        if not self.stated and not self.first_other_line:
            self.first_other_line = quote
        is_near_miss = not self.near_miss and sum(word in self._reading["labels"] for word in _WORDS(text)) == 2
        if is_near_miss:
            self.near_miss = quote
        return is_near_miss or not self.stated

    def _stated_move(self, match: re.Match[str]) -> Move:
        fields = match.groupdict()
        if self._is_numbered and _number(fields["move"]) != self.stated + 1:
            self._recorder.end(Stop.WRONG_NUMBER, str(self.stated + 1), fields["move"])
        for label in (fields["from"], fields["to"]):
            if self._stack_named(label) is None:
                self._recorder.end(Stop.UNKNOWN_LABEL, label, match.string)
        source, target = (self._stack_named(fields[end]) or 0 for end in ("from", "to"))
        return source, target, _number(fields["item"]) if "item" in fields else None

    def _is_only_number_taken_out(self, match: re.Match[str], line: bytes) -> bool:
        number = str(self.stated + 1)
        start = match.string.find(number)
        return match.span("move") == (start, start + len(number)) and b"\x1b" not in line

    def _remember(self, key: bytes, meaning: Move | None) -> None:
        if len(self._known) < _MOST_REMEMBERED and len(key) <= _LONGEST_LINE:
            self._known[key] = meaning

    def _stack_named(self, label: str) -> int | None:
        key = self._plain(label).casefold()
        if key not in self._stacks and key.isdecimal():
            key = key.lstrip("0") or "0"
        return self._stacks.get(key)

    def _read_loosely(self, text: str) -> Move | None:
        """Only for feedback: any line that names two stacks, in any of the usual ways."""
        count, words = len(self._piles), _WORDS(text)
        usual = [self._reading["labels"], "ABCDEFGH"[:count], "12345678"[:count], "01234567"[:count]]
        for labels in map(list, [self._loose_labels] if self._loose_labels else usual):
            named = [(place, labels.index(word)) for place, word in enumerate(words) if word in labels][-2:]
            if len(named) == 2 and named[0][1] != named[1][1]:
                self._loose_labels = labels
                (_, first), (at, second) = named
                is_backwards = "from" in words[max(0, at - 2) : at]
                return (second, first, None) if is_backwards else (first, second, None)
        return None

    def _text_of(self, line: bytes) -> str:
        if self._reading["is_loose"]:
            return plain_form(_decoded(line))
        return self._plain(_decoded(line))

    def _plain(self, text: str) -> str:
        return plain_form(text, is_east_asian=self._reading["is_east_asian"])


def without_colour(text: str) -> str:
    return _COLOUR("", text) if "\x1b" in text or "\a" in text else text


def _decoded(line: bytes) -> str:
    if len(line) > _LONGEST_LINE:
        return f"{line[:_LONGEST_QUOTE].decode(errors='ignore')} \0"  # No pattern fits this.
    return without_colour(line.decode(errors="replace"))


def _number(text: str) -> float:
    """7.0 is 7."""
    whole, _, fraction = text.partition(".")
    return float(text) if fraction.strip("0") else int(whole)
