"""Guesses which of a function's variables count the items, and which stand for stacks. Only edits are made of it."""

from collections.abc import Sequence
from typing import NamedTuple

NUMBER, STACK, UNKNOWN = "number", "stack", ""


class Variable(NamedTuple):
    name: str
    kind: str
    """NUMBER, STACK, UNKNOWN, or the name of any other type that a label could have."""
    is_parameter: bool = True
    is_computed_with: bool = False


def size_of(variables: Sequence[Variable]) -> str:
    """The first number that it is given and computes with, or else the first that it is given. Empty if none."""
    numbers = [each for each in variables if each.is_parameter and each.kind == NUMBER]
    likeliest = [each for each in numbers if each.is_computed_with] or numbers
    return likeliest[0].name if likeliest else ""


def pegs_of(variables: Sequence[Variable]) -> list[str]:
    """The stacks; or else the largest group of variables of one type, which are taken to be their labels."""
    stacks = [each.name for each in variables if each.kind == STACK]
    stacks += [each.name for each in variables if each.kind == UNKNOWN and each.is_parameter]
    if stacks:
        return stacks
    size = size_of(variables)
    groups: dict[str, list[str]] = {}
    for each in variables:
        if each.name != size and each.kind != UNKNOWN:
            groups.setdefault(each.kind, []).append(each.name)
    return max(groups.values(), key=len, default=[])
