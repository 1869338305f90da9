"""Finds a function that takes a stack by value, and so makes its moves on a copy."""

from grader.core.program import Place
from grader.languages.cpp.syntax import (
    POPS,
    PUSHES,
    Definition,
    SyntaxTree,
    arguments,
    callee,
    calls,
    receivers,
    variable,
    walk,
)


def moves_on_copies(tree: SyntaxTree, start: Definition) -> Place | None:
    """A function that only empties its copy, as one that prints a stack does, has made no mistake."""
    reached = tree.reached_from(start)
    moved_on = {id(function): _moved_on(function) for function in reached}
    for _ in reached:
        for function in reached:
            for node in walk(function.body):
                for other in (each for each in reached if each.name == callee(node)):
                    pairs = zip(other.parameters, arguments(node), strict=False)
                    handed_on = (variable(given) for taken, given in pairs if taken.name in moved_on[id(other)])
                    moved_on[id(function)].update(filter(None, handed_on))
    for function in reached:
        if any(each.is_copied and each.name in moved_on[id(function)] for each in function.parameters):
            return function.place
    return None


def _moved_on(function: Definition) -> set[str]:
    stacks = {each.name for each in function.parameters if each.is_stack}
    pushed, popped = (receivers(function.body, members) & stacks for members in (PUSHES, POPS))
    # Such a function does nothing but take the top off, and a loop would make it one that looks through the stack.
    only_takes = not any(node.get("kind") in ("WhileStmt", "ForStmt", "DoStmt") for node in walk(function.body))
    only_takes &= function.returns == "int" and not calls(function.body, function.name)
    return pushed | popped if pushed or only_takes else set()
