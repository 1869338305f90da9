"""The stacks that the grader hands to your function.

To try your function with ordinary Python, make some yourself:

    src, buf, dest = Stack([3, 2, 1], "src"), Stack([], "buf"), Stack([], "dest")

A stack knows nothing of a puzzle's rules. It records each push and pop, and the grader judges that record.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from types import GenericAlias
from typing import Any, NoReturn, overload

BATCH = 4096
"""How many operations are kept before the recorder is asked to pass them on."""


class EmptyStackError(IndexError):
    def __init__(self, stack: "Stack", attempt: str) -> None:
        super().__init__(f"{attempt} on the empty stack {stack.name}")
        self.stack = stack
        self.attempt = attempt


class Recorder:
    """Receives what is done to stacks. This one forgets it; the grader's own passes it on."""

    def __init__(self) -> None:
        self.operations: list[str] = []

    def flush(self) -> None:
        self.operations.clear()

    def pushed_unknown(self, stack: "Stack", item: object) -> str:
        return ""

    def refuse(self, stack: "Stack", attempt: str) -> NoReturn:
        raise TypeError(f"{attempt} is not a stack operation: only push and pop change a stack")


class _Spellings:
    """The other names that textbooks give to the same operations."""

    __slots__ = ()

    def peek(self: Any) -> int:
        """The top item, which stays where it is."""
        return self[-1]  # type: ignore[no-any-return]

    def is_empty(self: Any) -> bool:
        return not len(self)

    def size(self: Any) -> int:
        return len(self)

    top = peek
    isEmpty = empty = is_empty


class StackCopy(_Spellings, list[int]):
    """A copy of a stack is a list for you to do anything with. What happens to it is not a move."""

    name = "copy"
    push = list.append


def _refused(attempt: str) -> Any:
    def refuse(self: "Stack", *arguments: object, **_: object) -> NoReturn:
        place = arguments[0] if arguments and isinstance(arguments[0], int) else "..."
        self._recorder.refuse(self, attempt.format(name=self.name, place=place))

    return refuse


class Stack(_Spellings):
    """Reads like a list with the top at the end, and changes only by `push` and `pop`."""

    __slots__ = ("__weakref__", "_items", "_operations", "_pop_code", "_push_codes", "_recorder", "name")
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, items: Iterable[int] = (), name: str = "stack") -> None:
        self.name = name
        self._items = list(items)
        self._record_with(Recorder(), " ", {})

    def _record_with(self, recorder: Recorder, pop_code: str, push_codes: dict[int, str]) -> None:
        self._recorder = recorder
        self._operations = recorder.operations
        self._pop_code = pop_code
        self._push_codes = push_codes

    def push(self, item: int) -> None:
        """Put an item on top."""
        try:
            code = self._push_codes[item]
        except (KeyError, TypeError):
            code = self._recorder.pushed_unknown(self, item)
        self._items.append(item)
        self._operations.append(code)
        if len(self._operations) >= BATCH:
            self._recorder.flush()

    append = push

    def pop(self, index: int = -1) -> int:
        """Take the top item off and return it."""
        if index != -1 and self._items and index != len(self._items) - 1:
            self._recorder.refuse(self, f"{self.name}.pop({index if isinstance(index, int) else '...'})")
        try:
            item = self._items.pop()
        except IndexError:
            raise EmptyStackError(self, "pop") from None
        self._operations.append(self._pop_code)
        return item

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: int | slice) -> int | list[int]:
        if not self._items and index == -1:
            raise EmptyStackError(self, "peek")
        return self._items[index]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[int]:
        return iter(self._items)

    def __repr__(self) -> str:
        return repr(self._items)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, list) and self._items == other)

    def __hash__(self) -> int:
        # Not the address, so that a set of stacks has the same order on every machine.
        return ord(self._pop_code)

    def __add__(self, other: Iterable[int]) -> list[int]:
        return [*self, *other]

    def __radd__(self, other: Iterable[int]) -> list[int]:
        return [*other, *self]

    def index(self, item: int, start: int = 0, stop: int = sys.maxsize) -> int:
        return self._items.index(item, start, stop)

    def count(self, item: int) -> int:
        return self._items.count(item)

    def copy(self) -> StackCopy:
        duplicate = StackCopy(self._items)
        duplicate.name = self.name
        return duplicate

    def __reduce__(self) -> tuple[Any, ...]:
        """Serves `copy.copy`, `copy.deepcopy` and `pickle`."""
        return StackCopy, (self._items,), {"name": self.name}

    insert = _refused("{name}.insert({place}, ...)")
    extend = _refused("{name}.extend(...)")
    remove = _refused("{name}.remove(...)")
    clear = _refused("{name}.clear()")
    reverse = _refused("{name}.reverse()")
    sort = _refused("{name}.sort()")
    __setitem__ = _refused("{name}[{place}] = ...")
    __delitem__ = _refused("del {name}[{place}]")
    __iadd__ = _refused("{name} += ...")
    __imul__ = _refused("{name} *= ...")


Sequence.register(Stack)  # So that `match` takes it for one.
