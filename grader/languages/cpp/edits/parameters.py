"""Guesses what a function's parameters stand for."""

from grader.languages.cpp.outline import Function, variable, walk

MOST_PERMUTED = 4
"""Of more stacks or labels than this, not every order is tried."""
_NUMBERS = ("int", "unsigned int", "long", "long long", "short", "size_t", "std::size_t")


def size_of(function: Function) -> str:
    """The first number that it computes with, or else the first number. Empty if it takes none."""
    numbers = [each.name for each in function.parameters if each.type.replace("const ", "") in _NUMBERS and each.name]
    worked_on = {
        variable(part) for node in walk(function.body) if node.get("kind") == "BinaryOperator" for part in node["inner"]
    }
    return next(iter([name for name in numbers if name in worked_on] or numbers), "")


def pegs_of(function: Function) -> list[str]:
    """The stacks; or else the largest group of parameters of one type, which are taken to be their labels."""
    groups: dict[str, list[str]] = {}
    stacks, size = [each for each in function.parameters if each.is_stack], size_of(function)
    for each in stacks or function.parameters:
        if each.name not in ("", size):
            groups.setdefault(each.type, []).append(each.name)
    pegs = max(groups.values(), key=len, default=[])
    return pegs if stacks or len(pegs) > 1 else []
