"""Proves a loop endless, so that it need not spend its fuel: it came round again, and nothing had changed.

A proof needs all that the loop can reach to be in plain sight. Of anything else there is no proof, only the fuel.
"""

import ast
import sys
from collections.abc import Callable
from opcode import opmap
from types import CodeType, FrameType, FunctionType
from typing import Any

from . import sharing
from .stack import Stack

_MOST_VALUES = 2000
_SCALARS = (int, float, bool, str, type(None))
# Each gives a different answer from one time to the next, with nothing to show for it.
_UNSTEADY = {"input", "id", "hash", "open", "object", "set", "frozenset", "locals", "super"}
_OPAQUE = {opmap[name] for name in ("IMPORT_NAME", "BUILD_SET", "LOAD_BUILD_CLASS")}


class _NoProof(Exception):
    pass


def can_be_proved(nodes: list[ast.stmt]) -> bool:
    """How far a `for` has come cannot be seen, so no `while` may be inside one."""
    loops = (node for each in nodes for node in ast.walk(each) if isinstance(node, ast.For | ast.AsyncFor))
    return not any(isinstance(inner, ast.While) for loop in loops for inner in ast.walk(loop))


class Repeats:
    """Compares each turn of a `while` with one that it has kept, and keeps another after twice as long each time."""

    def __init__(self, operations: Callable[[], int], on_proof: Callable[[], None]) -> None:
        self.is_on = False
        self._operations = operations
        self._on_proof = on_proof
        self._turns = 0
        self._kept: tuple[FrameType, int, int, list[object]] | None = None

    def on_jump(self, code: CodeType, source: int, target: int) -> None:
        if not self.is_on or target > source or code.co_code[target] in (opmap["FOR_ITER"], opmap["SEND"]):
            return
        frame, kept = sys._getframe(1), self._kept
        self._turns += 1
        is_to_keep = self._turns.bit_count() == 1
        is_to_compare = kept and kept[:3] == (frame, target, self._operations())
        try:
            state = _State(frame).values if is_to_keep or is_to_compare else []
        except _NoProof:
            self._kept = None
            return
        if kept and is_to_compare and state == kept[3]:
            self._on_proof()
        if is_to_keep:
            self._kept = frame, target, self._operations(), state


class _State:
    """All that a frame can reach, as a list that is equal to another only if the two would behave alike."""

    def __init__(self, frame: FrameType) -> None:
        self.values: list[object] = []
        self._seen: dict[int, tuple[int, object]] = {}
        # A generator stops between its turns, and whoever drives it may stop it for good.
        if frame.f_generator is not None:  # type: ignore[attr-defined]
            raise _NoProof
        self._add_code(frame.f_code, frame.f_globals)
        if frame.f_locals is not frame.f_globals:
            self._add(dict(frame.f_locals))

    def _add_code(self, outer: CodeType, module: dict[str, Any]) -> None:
        for code in sharing.nested([outer]):
            if _UNSTEADY.intersection(code.co_names) or _OPAQUE.intersection(code.co_code[::2]):
                raise _NoProof
            self._add({name: module[name] for name in code.co_names if name in module})

    def _add(self, value: Any) -> None:
        kind = type(value)
        if len(self.values) > _MOST_VALUES:
            raise _NoProof
        if kind in _SCALARS:
            self.values.append((kind, repr(value) if kind is float else value))
        elif id(value) in self._seen:
            self.values.append(self._seen[id(value)][0])
        else:
            self._seen[id(value)] = len(self._seen), value
            parts = self._parts(value)
            self.values.append((kind, len(parts)))
            for part in parts:
                self._add(part)

    def _parts(self, value: Any) -> list[object]:
        if type(value) in (list, tuple):
            return list(value)
        if type(value) is dict:
            return [*value, *value.values()]
        if type(value) is Stack:
            return [*value, value.name, value._pop_code]
        if type(value) is not FunctionType:
            raise _NoProof
        self.values.append(value.__code__)
        self._add_code(value.__code__, value.__globals__)
        try:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
        except ValueError:
            raise _NoProof from None
        return [value.__defaults__, value.__kwdefaults__, vars(value), *cells]
