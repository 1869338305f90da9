"""A function's parameters, as `roles` needs to see them."""

from grader.languages import roles
from grader.languages.cpp.syntax import Definition, variable, walk

MOST_PERMUTED = 4
"""Of more stacks or labels than this, not every order is tried."""
_NUMBERS = ("int", "unsigned int", "long", "long long", "short", "size_t", "std::size_t")


def size_and_pegs(function: Definition) -> tuple[str, list[str]]:
    operators = (node for node in walk(function.body) if node.get("kind") == "BinaryOperator")
    computed_with = {variable(part) for node in operators for part in node["inner"]}
    types = {each.name: each.type for each in function.parameters if each.name}
    stacks = {each.name for each in function.parameters if each.is_stack}
    variables = [
        roles.Variable(name, _kind(written, name in stacks), is_computed_with=name in computed_with)
        for name, written in types.items()
    ]
    pegs = roles.pegs_of(variables)
    # An edit can put one in another's place only if their types are the very same.
    groups = ([peg for peg in pegs if types[peg] == types[first]] for first in pegs)
    alike = max(groups, key=len, default=[])
    return roles.size_of(variables), alike if stacks or len(alike) > 1 else []


def _kind(written_type: str, is_stack: bool) -> str:
    if is_stack:
        return roles.STACK
    return roles.NUMBER if written_type.replace("const ", "") in _NUMBERS else written_type
