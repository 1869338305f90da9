"""Sentences about an exercise that both its statement and its feedback use."""

from grader.common.text import counted
from grader.exercise.model import Exercise

STACK_OPERATIONS = (
    "A stack offers push(x) or append(x), pop(), peek() or top(), is_empty(), size() and name. "
    "It can be read like a list whose top is at the end."
)


def allowed_moves(exercise: Exercise) -> str:
    routes = (f"{exercise.stacks[a]} to {exercise.stacks[b]}" for a, b in sorted(exercise.cases[0].puzzle.routes))
    return f"The only moves allowed are {', '.join(routes)}."


def hidden_note(count: int) -> str:
    return f"This exercise has {counted(count, 'hidden case')}, of which only the points are shown."
