"""What the functions' own declarations say of why a call fails, or does nothing."""

from grader.common.text import printable
from grader.core.ending import Edit, Ending
from grader.core.protocol import Cause, Stop, Term
from grader.core.report import Frame
from grader.exercise.model import Task
from grader.languages.cpp import harness
from grader.languages.cpp.outline import (
    POPS,
    PUSHES,
    Function,
    Outline,
    arguments,
    callee,
    calls,
    receivers,
    variable,
    walk,
)


def called_function(outline: Outline, task: Task) -> Function | None:
    if not task.call:
        return next(iter(outline.named("main")), None)
    is_method = task.call.tree[1][0] is Term.ATTRIBUTE
    named = [each for each in outline.named(task.call.function) if bool(each.owner) == is_method]
    return min(
        named, key=lambda each: abs(len(each.parameters) - len(task.call.arguments if task.call else ())), default=None
    )


def explain(outline: Outline, task: Task) -> Ending:
    if not task.call:
        return Ending(Stop.NO_FUNCTION, detail="main")
    name, wanted = task.call.function, [harness.kind_of(each) == "stack" for each in task.call.tree[2]]
    if function := called_function(outline, task):
        if not function.is_public:
            return Ending(Stop.NO_METHOD, f"{name} that is public", function.owner, frames=_at(function))
        taken = [each.is_stack for each in function.parameters]
        cause = None
        if len(taken) != len(wanted):
            cause = Cause.EXTRA_PARAMETER if len(taken) > len(wanted) else Cause.MISSING_PARAMETER
        elif taken != wanted and sorted(taken) == sorted(wanted):
            cause = Cause.PARAMETER_ORDER
        written = ", ".join(f"{each.type} {each.name}".replace(" & ", "& ").strip() for each in function.parameters)
        return Ending(Stop.WRONG_SIGNATURE, name, printable(written[:200]), cause, _at(function))
    if task.call.tree[1][0] is Term.ATTRIBUTE and any(each.owner == task.names[0] for each in outline.functions):
        return Ending(Stop.NO_METHOD, name, task.names[0])
    missing = Ending(Stop.NO_FUNCTION, detail=task.names[0])
    if methods := [each for each in outline.named(name) if each.owner]:
        return missing._replace(cause=Cause.METHOD_IN_CLASS, subject=methods[0].owner, frames=_at(methods[0]))
    alike = [each for each in outline.functions if each.name.lower().strip("_") == name.lower()]
    fitting = [each for each in outline.functions if len(each.parameters) == len(wanted) and each.name != "main"]
    solvers = [each for each in fitting if len(fitting) == 1 or any(map(_does_work, outline.reached_from(each)))]
    if other := max(alike or solvers, key=lambda each: len(outline.reached_from(each)), default=None):
        return missing._replace(cause=Cause.OTHER_NAME, subject=other.name, frames=_at(other))
    return missing


def moves_on_copies(outline: Outline, start: Function) -> Edit | None:
    """A function that only empties its copy, as one that prints a stack does, has made no mistake."""
    reached = outline.reached_from(start)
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
            return Edit(Cause.PASSED_BY_VALUE, function.place)
    return None


def _moved_on(function: Function) -> set[str]:
    stacks = {each.name for each in function.parameters if each.is_stack}
    pushed, popped = (receivers(function.body, members) & stacks for members in (PUSHES, POPS))
    # Such a function does nothing but take the top off, and a loop would make it one that looks through the stack.
    only_takes = not any(node.get("kind") in ("WhileStmt", "ForStmt", "DoStmt") for node in walk(function.body))
    only_takes &= function.returns == "int" and not _recurses(function)
    return pushed | popped if pushed or only_takes else set()


def _recurses(function: Function) -> bool:
    return calls(function.body, function.name)


def _does_work(function: Function) -> bool:
    return _recurses(function) or bool(receivers(function.body, PUSHES))


def _at(function: Function) -> tuple[Frame, ...]:
    return (Frame(*function.place, ""),)
