"""The stacks that the grader hands to your function.

To try your function with ordinary Python, make some yourself:

    src, buf, dest = Stack([3, 2, 1], "src"), Stack([], "buf"), Stack([], "dest")

A stack knows nothing of a puzzle's rules. It records each push and pop, and the grader judges that record.
"""

from collections.abc import Iterable
from typing import Any, NoReturn

_get = list.__getitem__


class EmptyStackError(IndexError):
    def __init__(self, stack: "Stack", attempt: str) -> None:
        super().__init__(f"{attempt} on the empty stack {stack.name}")
        self.stack = stack
        self.attempt = attempt


class Recorder:
    """Receives what is done to stacks. This one forgets it; the grader's own passes it on."""

    batch = 4096
    """How many operations it keeps before it is asked to pass them on."""

    def __init__(self) -> None:
        self.operations: list[str] = []

    def flush(self) -> None:
        self.operations.clear()

    def pushed_unknown(self, stack: "Stack", item: object) -> str:
        return ""

    def refuse(self, stack: "Stack", attempt: str) -> NoReturn:
        raise TypeError(f"{attempt} is not a stack operation: only push and pop change a stack")


class _Spellings:
    """What a stack and its copy share: mostly the other names that textbooks give to the same operations."""

    __slots__ = ()

    def peek(self: Any) -> int:
        """The top item, which stays where it is."""
        return self[-1]  # type: ignore[no-any-return]

    def is_empty(self: Any) -> bool:
        return not len(self)

    def size(self: Any) -> int:
        return len(self)

    def __add__(self: Any, other: Any) -> Any:
        """Beside a text, a stack stands for its name, as in `"from " + src`."""
        return self.name + other if isinstance(other, str) else [*self, *other]

    def __radd__(self: Any, other: Any) -> Any:
        return other + self.name if isinstance(other, str) else [*other, *self]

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


class Stack(_Spellings, list[int]):
    """A list with the top at the end, which changes only by `push` and `pop`."""

    __slots__ = (
        "__weakref__",
        "_add",
        "_batch",
        "_operations",
        "_pop_code",
        "_push_codes",
        "_recorder",
        "_take",
        "name",
    )

    def __init__(self, items: Iterable[int] = (), name: str = "stack") -> None:
        super().__init__(items)
        self.name = name
        self._add, self._take = super().append, super().pop  # Bound once, they are called twice as fast.
        self._record_with(Recorder(), " ", {})

    def _record_with(self, recorder: Recorder, pop_code: str, push_codes: dict[int, str]) -> None:
        self._recorder = recorder
        self._operations = recorder.operations
        self._batch = recorder.batch
        self._pop_code = pop_code
        self._push_codes = push_codes

    def push(self, item: int) -> None:
        """Put an item on top."""
        try:
            code = self._push_codes[item]
        except (KeyError, TypeError):
            code = self._recorder.pushed_unknown(self, item)
        self._add(item)
        self._operations.append(code)
        if len(self._operations) >= self._batch:
            self._recorder.flush()

    append = push

    def pop(self, index: Any = -1) -> int:
        """Take the top item off and return it."""
        if index != -1 and self and index != len(self) - 1:
            self._recorder.refuse(self, f"{self.name}.pop({index if isinstance(index, int) else '...'})")
        try:
            item: int = self._take()
        except IndexError:
            raise EmptyStackError(self, "pop") from None
        self._operations.append(self._pop_code)
        return item

    def remove(self, item: int) -> None:
        """Only the top item may be removed."""
        if self.index(item) != len(self) - 1:
            self._recorder.refuse(self, f"{self.name}.remove(...)")
        self.pop()

    def __delitem__(self, index: Any) -> None:
        places = range(len(self))[index] if isinstance(index, slice) else [index % len(self) if self else -1]
        if list(places) not in ([len(self) - 1], []) or (
            isinstance(index, int) and self and not -1 <= index < len(self)
        ):
            self._recorder.refuse(self, f"del {self.name}[{index if isinstance(index, int) else '...'}]")
        for _ in places:
            self.pop()

    def __getitem__(self, index: Any) -> Any:
        if index == -1 and not self:
            raise EmptyStackError(self, "peek")
        return _get(self, index)

    def __eq__(self, other: object) -> bool:
        """Two stacks are equal only if they are the same stack."""
        return self is other or (not isinstance(other, Stack) and list(self) == other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        # Not the address, so that a set of stacks has the same order on every machine.
        return ord(self._pop_code)

    def copy(self) -> StackCopy:
        duplicate = StackCopy(self)
        duplicate.name = self.name
        return duplicate

    def __reduce__(self) -> tuple[Any, ...]:
        """Serves `copy.copy`, `copy.deepcopy` and `pickle`."""
        return StackCopy, (list(self),), {"name": self.name}

    def extend(self, items: Iterable[int]) -> None:
        """Only by one item, which is a push."""
        if len(added := list(items)) != 1:
            self._recorder.refuse(self, f"{self.name}.extend(...)")
        self.push(added[0])

    def __iadd__(self, items: Any) -> Any:
        if len(added := list(items)) != 1:
            self._recorder.refuse(self, f"{self.name} += ...")
        self.push(added[0])
        return self

    insert = _refused("{name}.insert({place}, ...)")
    clear = _refused("{name}.clear()")
    reverse = _refused("{name}.reverse()")
    sort = _refused("{name}.sort()")
    __setitem__ = _refused("{name}[{place}] = ...")
    __imul__ = _refused("{name} *= ...")
