"""Replays a trace on stacks of its own and says what it amounts to. No I/O and no wording.

The stacks are *settled* when every item is on exactly one stack. From one settled position to the next either nothing
has changed or one top item has gone to another stack, which is a move. So a student may pop and then push, push the top
and then pop, or lift items to look at them, but may not carry a pile.
"""

import sys
from functools import lru_cache
from typing import NamedTuple

from grader.core import trace
from grader.core.puzzle import Position, Puzzle
from grader.core.words import Code

_FLOOR = trace.MAX_ITEMS + 1  # Lies under every stack, larger than any item, so that no stack is ever an empty list.
_UTF_16 = "utf-16-le" if sys.byteorder == "little" else "utf-16-be"


class Violation(NamedTuple):
    code: Code
    operation: int
    """The place in the trace of the operation to blame."""
    move: int
    position: Position
    """The stacks just after that operation."""
    stack: int
    item: int
    other: int | None = None
    """The item underneath for larger-on-smaller; the stack that the item left for move-not-allowed."""


class Judge:
    """Feed it a trace in pieces of any length, then call `finish` if the function returned."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        self._plain_moves = _plain_moves(puzzle.routes, puzzle.size)
        self.moves = self.pushes = self.operations = 0
        self.violation: Violation | None = None
        self._pieces: list[str] = []
        self._stacks = [[_FLOOR, *stack] for stack in self.puzzle.start]
        self._settled: list[list[int]] = []
        # For each item that is not on exactly one stack: its copies less one, and the operation that began that.
        self._astray: dict[int, tuple[int, int]] = {}

    @property
    def trace(self) -> str:
        """All operations up to and including the first violation."""
        return "".join(self._pieces)[: self.operations]

    @property
    def position(self) -> Position:
        return _position(self._stacks)

    @property
    def settled_position(self) -> Position:
        return _position(self._settled if self._astray else self._stacks)

    def feed(self, operations: str) -> bool:
        """Judge more of the trace. False once a rule has been broken, which ends the case."""
        if self.violation:
            return False
        self._pieces.append(operations)
        first = self.operations
        units = memoryview(operations.encode(_UTF_16))
        while not self.violation and (done := self.operations - first) < len(operations):
            if self._astray or not self._skim(units[2 * done :]):
                self._apply(*trace.decode(operations[done]))
        return not self.violation

    def finish(self) -> None:
        """The function has returned, so an item that is still astray will stay so."""
        if self._astray and not self.violation:
            item, (surplus, operation) = min(self._astray.items(), key=lambda entry: entry[1][1])
            record = self.trace
            stack, _ = trace.decode(record[operation])
            if surplus > 0 and operation >= 2:
                # If the pop just before only took back a copy of the same item, the fault is that copy's push.
                earlier, copied = trace.decode(record[operation - 2])
                if copied == item and record[operation - 1] == trace.pop(earlier) and self._stacks[earlier][-1] == item:
                    operation, stack = operation - 2, earlier
            code = Code.DUPLICATED_ITEM if surplus > 0 else Code.DROPPED_ITEM
            self.violation = Violation(code, operation, self.moves + 1, self.position, stack, item)

    def _skim(self, units: memoryview) -> int:
        """A short cut over two-operation moves that are plainly legal. Whatever else it meets is left to `_apply`."""
        stacks, plain_moves, ordered = self._stacks, self._plain_moves, self.puzzle.ordered
        moves = 0
        try:
            for pair in units[: len(units) // 4 * 4].cast("I"):
                source, target, item = plain_moves[pair]
                giver, taker = stacks[source], stacks[target]
                if giver[-1] != item or (taker[-1] < item and ordered):
                    break
                taker.append(giver.pop())
                moves += 1
        except KeyError:
            pass
        self.moves += moves
        self.pushes += moves
        self.operations += 2 * moves
        return moves

    def _apply(self, index: int, pushed: int | None) -> None:
        if not self._astray:
            self._settled = [stack.copy() for stack in self._stacks]
        self.operations += 1
        stack = self._stacks[index]
        top = stack[-1]
        if pushed is None:
            if top == _FLOOR:
                self._reject(Code.EMPTY_POP, index, trace.UNKNOWN_ITEM)
            else:
                self._count(index, stack.pop(), -1)
            return
        self.pushes += 1
        if pushed == trace.UNKNOWN_ITEM:
            self._reject(Code.UNKNOWN_ITEM, index, pushed)
            return
        stack.append(pushed)
        if self.puzzle.ordered and top < pushed:
            self._reject(Code.LARGER_ON_SMALLER, index, pushed, top)
        else:
            self._count(index, pushed, +1)

    def _count(self, index: int, item: int, change: int) -> None:
        self._keep_count(item, change)
        if not self._astray:
            self._settle(index, item)

    def _keep_count(self, item: int, change: int) -> None:
        surplus, since = self._astray.pop(item, (0, self.operations - 1))
        if surplus + change:
            self._astray[item] = (surplus + change, since)

    def _settle(self, index: int, item: int) -> None:
        before, after = self._settled, self._stacks
        changed = [stack for stack in range(len(after)) if before[stack] != after[stack]]
        if not changed:
            return
        if len(changed) == 2:
            for source, target in (changed, changed[::-1]):
                moved = before[source][-1]
                if after[source] == before[source][:-1] and after[target] == [*before[target], moved]:
                    if (source, target) in self.puzzle.routes:
                        self.moves += 1
                    else:
                        self._reject(Code.MOVE_NOT_ALLOWED, target, moved, source)
                    return
        self._reject(Code.ONE_AT_A_TIME, index, item)

    def _reject(self, code: Code, stack: int, item: int, other: int | None = None) -> None:
        self.violation = Violation(code, self.operations - 1, self.moves + 1, self.position, stack, item, other)


def _position(stacks: list[list[int]]) -> Position:
    # Endless pushing makes a stack as tall as the trace is long, and nobody needs to see all of that.
    return tuple(tuple(stack[1 : _FLOOR + 1]) for stack in stacks)


@lru_cache(maxsize=64)
def _plain_moves(routes: frozenset[tuple[int, int]], size: int) -> dict[int, tuple[int, int, int]]:
    """(from, to, item) for each pair of operations that makes an allowed move, keyed as `_skim` reads pairs."""
    return {
        int.from_bytes(pair.encode(_UTF_16), sys.byteorder): (source, target, item)
        for source, target in routes
        for item in range(1, size + 1)
        for pair in (trace.pop(source) + trace.push(target, item), trace.push(target, item) + trace.pop(source))
    }
