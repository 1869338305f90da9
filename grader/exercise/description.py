"""Sentences about an exercise that both its statement and its feedback use."""

from grader.common.text import counted
from grader.core.puzzle import Case
from grader.core.words import Requirement, Way
from grader.exercise.answers import RETURNED
from grader.exercise.model import Exercise, Withheld

_REQUIREMENTS = {
    Requirement.RECURSION: "must find its moves by recursion",
    Requirement.NO_RECURSION: "must not use recursion",
    Requirement.NO_LOOPS: "must not use {loops}",
    Requirement.NO_IMPORTS: "must not use imported modules",
}


def allowed_moves(exercise: Exercise) -> str:
    routes = (f"{exercise.labels[a]} to {exercise.labels[b]}" for a, b in sorted(exercise.cases[0].puzzle.routes))
    return f"The only moves allowed are {', '.join(routes)}."


def hidden_note(count: int) -> str:
    return f"This exercise has {counted(count, 'hidden case')}, of which only the points are shown."


def withheld_note(withheld: Withheld) -> str:
    total = "" if withheld.full_marks is None else f" Full marks are {withheld.full_marks}."
    return (
        f"More cases exist: this check leaves out {counted(withheld.cases, 'hidden case')}, "
        f"worth {withheld.points} point{'s' * (withheld.points != 1)}.{total}"
    )


def hand(exercise: Exercise) -> str:
    return f"At most {counted(exercise.cases[0].puzzle.hand, exercise.item)} may wait in a variable while others move."


def requirement(exercise: Exercise, name: Requirement) -> str:
    what = _REQUIREMENTS[name].format(loops=exercise.task.language.loops)
    return f"The solution {what}, or it loses {exercise.requires[name]}% of its score."


def how_it_is_run(exercise: Exercise) -> str:
    task = exercise.task
    if task.call:
        sentence = task.language.how_it_is_called.format(call=task.call)
        return f"{sentence} {task.language.stack_types}".rstrip() if task.call.stacks else sentence
    if task.driver:
        return f"The grader imports your file, and {task.driver.name} uses it."
    if not task.stdin:
        return "The grader runs your file as a program."
    typed = "n" if task.stdin.strip() == "{n}" else repr(task.stdin.strip())
    return f"The grader runs your file as a program, and types {typed}."


def how_to_answer(exercise: Exercise) -> str:
    """For moves that are printed or returned."""
    answer, (source, target) = exercise.task.answer, _example_route(exercise)
    example = answer.example(source, target)
    if answer.by is Way.PRINTING:
        return f"Print each move on a line of its own, like: {example}"
    if answer.pattern:
        return f"Return the moves in order, as a list of texts or as one text with a line for each, like: {example}"
    pair = ", ".join(
        label if label.isdigit() else repr(label) for label in (answer.labels[source], answer.labels[target])
    )
    return f"Return or yield the moves in order, each as (from, to) or ({exercise.item}, from, to), like: ({pair})"


def how_to_total(exercise: Exercise, case: Case) -> str:
    answer = exercise.task.answer
    if answer.total == RETURNED:
        return "Return the number of moves."
    return f"Print the number of moves too, like: {answer.example_total(case.n, case.target_moves)}"


def _example_route(exercise: Exercise) -> tuple[int, int]:
    return min(exercise.cases[0].puzzle.routes)
