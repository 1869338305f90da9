"""The judge for puzzles in which some items may wait in a variable while others move.

The stacks may then never be settled, so each push is judged by itself. It is a move, unless it puts an item back where
it was lifted from, on a stack that no move has touched meanwhile.
"""

from typing import NamedTuple

from grader.core.judge import Judge
from grader.core.puzzle import Position, Puzzle
from grader.core.words import Code


class _Lifted(NamedTuple):
    stack: int
    height: int
    touches: int


class _Copy(NamedTuple):
    """Pushed before its original was popped."""

    source: int | None
    target: int


class HandJudge(Judge):
    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(puzzle)
        self._touches = [0] * len(self._stacks)
        self._lifted: dict[int, _Lifted] = {}
        self._copies: dict[int, list[_Copy]] = {}

    @property
    def settled_position(self) -> Position:
        return self.position

    def _skim(self, units: memoryview) -> int:
        return 0

    def _count(self, index: int, item: int, change: int) -> None:
        self._keep_count(item, change)
        height = len(self._stacks[index])
        place = _Lifted(index, height - 1 if change > 0 else height, self._touches[index])
        copies = self._copies.setdefault(item, [])
        if change > 0 and (lifted := self._lifted.pop(item, None)):
            if lifted != place:
                self._move(lifted.stack, index, item)
        elif change > 0:
            tops = (other for other, stack in enumerate(self._stacks) if other != index and stack[-1] == item)
            copies.append(_Copy(next(tops, None), index))
        elif not copies:
            self._lifted[item] = place
        elif (copy := copies.pop()).source == index:
            self._move(index, copy.target, item)
        elif copy.target != index:
            self._reject(Code.ONE_AT_A_TIME, index, item)

    def _move(self, source: int, target: int, item: int) -> None:
        if len(self._astray) > self.puzzle.hand:
            self._reject(Code.ONE_AT_A_TIME, target, item)
        elif source != target and (source, target) not in self.puzzle.routes:
            self._reject(Code.MOVE_NOT_ALLOWED, target, item, source)
        else:
            self.moves += 1
            self._touches[source] += 1
            self._touches[target] += 1


def judge_for(puzzle: Puzzle) -> Judge:
    return HandJudge(puzzle) if puzzle.hand else Judge(puzzle)
