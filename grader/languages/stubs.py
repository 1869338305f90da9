"""What every language's stub needs."""

from collections.abc import Collection, Sequence

from grader.exercise.model import Exercise
from grader.exercise.terms import Expression, Term


def parameter_names(exercise: Exercise, arguments: Sequence[Expression], taken: Collection[str]) -> list[str]:
    """A name for the parameter that gets each argument of a call. None is one of `taken`."""
    names: list[str] = []
    for place, argument in enumerate(arguments, 1):
        name = _name_for(exercise, argument) or f"argument{place}"
        names.append(f"{name}{place}" if name in names or name in taken else name)
    return names


def _name_for(exercise: Exercise, argument: Expression) -> str | None:
    kind, value = argument[:2]
    if kind is Term.FORMULA and "n" in value:
        return "n"
    if kind is Term.STACK:
        return str(exercise.stacks[value])
    if kind is Term.VALUE and str(value) in exercise.labels:
        return exercise.stacks[exercise.labels.index(str(value))]
    return None
