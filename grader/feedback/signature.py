"""Why the exercise's call cannot be made: the function is misnamed, out of reach, or takes other parameters."""

from typing import NamedTuple

from grader.core.program import Ending
from grader.core.words import Cause, Stop
from grader.exercise.model import Task
from grader.exercise.terms import Term
from grader.languages.inspector import Clue, Function, Outline, called_function

_STACK_METHODS = {"push", "pop", "push_back", "pop_back"}


class Mismatch(NamedTuple):
    ending: Ending
    """More exact than the language's own, and with the function's place."""
    clue: Clue | None = None
    sentence: str = ""
    """Takes the place of the usual one for that ending."""


def mismatch(ending: Ending, outline: Outline, task: Task) -> Mismatch:
    if ending.stop is Stop.WRONG_SIGNATURE:
        return Mismatch(ending, _parameters_clue(ending, outline, task))
    if ending.stop is not Stop.NO_FUNCTION or not ending.subject:
        return Mismatch(ending)
    # A compiler does not say whether the function is absent, or merely does not fit.
    if task.language.is_compiled and task.call and (found := _does_not_fit(ending, outline, task)):
        return found
    functions = [each for each in outline.functions if task.language.is_compiled or each.place.file == ending.subject]
    return _out_of_reach(ending, functions) or _misnamed(ending, functions, task)


def _does_not_fit(ending: Ending, outline: Outline, task: Task) -> Mismatch | None:
    assert task.call
    name, function = task.call.function, called_function(outline, task.call)
    if function and not function.is_reachable:
        return Mismatch(Ending(Stop.NO_METHOD, f"{name} that is public", function.owner, function.place))
    if function:
        declared = ", ".join(each.declared for each in function.parameters)[:200]
        ending = Ending(Stop.WRONG_SIGNATURE, name, declared, function.place)
        return Mismatch(ending, _parameters_clue(ending, outline, task))
    has_the_class = name not in task.names and any(each.owner == task.names[0] for each in outline.functions)
    return Mismatch(Ending(Stop.NO_METHOD, name, task.names[0])) if has_the_class else None


def _parameters_clue(ending: Ending, outline: Outline, task: Task) -> Clue | None:
    function = called_function(outline, task.call) if task.call else None
    if not (task.call and function and function.name == ending.subject) or task.call.keywords:
        return None
    given = [argument[0] is Term.STACK for argument in task.call.tree[2]]
    taken = [bool(each.is_stack) for each in function.parameters]
    if len(taken) != len(given):
        return Clue(Cause.EXTRA_PARAMETER if len(taken) > len(given) else Cause.MISSING_PARAMETER)
    return Clue(Cause.PARAMETER_ORDER) if taken != given and sorted(taken) == sorted(given) else None


def _out_of_reach(ending: Ending, functions: list[Function]) -> Mismatch | None:
    name = ending.detail
    function = next((each for each in functions if each.name == name and not each.is_class), None)
    if not function:
        return None
    ending = ending._replace(place=function.place)
    if function.owner:
        return Mismatch(ending, Clue(Cause.METHOD_IN_CLASS, subject=function.owner))
    if function.replaced_on:
        sentence = f"The name {name} is given another value after its def, so it is no longer a function"
        return Mismatch(ending._replace(place=function.place._replace(line=function.replaced_on)), sentence=sentence)
    if not function.is_reachable:
        sentence = f"{name} is written inside a function or a block that does not run when the file is imported"
        return Mismatch(ending, sentence=sentence)
    return Mismatch(ending)


def _misnamed(ending: Ending, functions: list[Function], task: Task) -> Mismatch:
    name = ending.detail
    visible = [each for each in functions if each.name not in ("", "main") and each.is_reachable and not each.owner]
    alike = [each for each in visible if each.name.lower().strip("_") == name.lower()]
    solvers = []
    if task.call and task.call.function == name:
        plain = [each for each in visible if not each.is_class]
        solvers = _solvers(plain, _working(functions), len(task.call.arguments) + len(task.call.keywords))
    if not (candidates := alike or solvers):
        return Mismatch(ending)
    return Mismatch(ending._replace(place=candidates[-1].place), Clue(Cause.OTHER_NAME, subject=candidates[-1].name))


def _working(functions: list[Function]) -> set[str]:
    """The names of those that seem to make moves or to recurse, or that call one which does."""
    working = {each.name for each in functions if each.name in each.mentions or each.mentions & _STACK_METHODS}
    for _ in functions[:10]:
        working |= {each.name for each in functions if each.mentions & working}
    return working


def _solvers(functions: list[Function], working: set[str], arguments: int) -> list[Function]:
    """Those that work and take so many arguments, with the outermost last."""
    fitting = [each for each in functions if len(each.parameters) == arguments]
    found = [each for each in fitting if each.name in working or len(functions) == 1]

    def how_far_out(function: Function) -> tuple[bool, bool]:
        is_called = any(function.name in other.mentions for other in found if other is not function)
        return bool(function.mentions & working), not is_called

    return sorted(found, key=how_far_out)
