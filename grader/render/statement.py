"""An exercise as students read it: the author's statement, then the facts from the file, so that the two agree."""

from textwrap import fill

from grader.common.errors import UsageError
from grader.common.text import plural, printable_lines, ranges
from grader.exercise.description import STACK_OPERATIONS, allowed_moves, hidden_note
from grader.exercise.model import Exercise


def statement(exercise: Exercise) -> str:
    noun = exercise.item
    puzzle = exercise.cases[0].puzzle
    source, target = (exercise.stacks[index] for index in min(puzzle.routes))
    facts = [
        f"The grader calls `{exercise.signature}`. Arguments go by position, so you may name your parameters as you "
        f"like. The {plural(noun)} are the numbers 1 (the smallest) to n, and they are already on the stacks.",
        STACK_OPERATIONS,
        f"A move is one {noun} popped from one stack and pushed onto another, as in `{target}.push({source}.pop())`. "
        "Only moves count: what you print or return does not.",
        " ".join(_rules(exercise)),
        " ".join(_marks(exercise)),
    ]
    parts = [
        f"# {exercise.title}",
        authors_text(exercise),
        "## What to write",
        *(fill(fact, 79) for fact in facts if fact),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def authors_text(exercise: Exercise) -> str:
    if not exercise.statement:
        return ""
    try:
        return "\n".join(printable_lines(exercise.statement.read_text("utf-8-sig").strip()))
    except UnicodeDecodeError:
        raise UsageError(f"{exercise.statement} is not UTF-8 text; save it as UTF-8") from None


def _rules(exercise: Exercise) -> list[str]:
    routes, count = exercise.cases[0].puzzle.routes, len(exercise.stacks)
    sentences = [allowed_moves(exercise)] if len(routes) < count * (count - 1) else []
    if exercise.has_budget:
        budgets = dict.fromkeys(f"{case.target_moves:,} for n = {case.n}" for case in exercise.cases if not case.hidden)
        sentences.append(f"The most moves for full marks are {', '.join(budgets)}.")
    return sentences


def _marks(exercise: Exercise) -> list[str]:
    aim = "keeping within the move budget" if exercise.has_budget else "using the fewest moves"
    sizes: dict[tuple[float, float], list[int]] = {}
    for case in exercise.cases:
        if not case.hidden:
            sizes.setdefault((case.solved_points, case.optimal_points), []).append(case.n)
    sentences = [
        f"Each case of n = {ranges(ns)} earns {solved} for reaching the goal by legal moves, "
        f"and {optimal} more for {aim}."
        for (solved, optimal), ns in sizes.items()
    ]
    if hidden := sum(case.hidden for case in exercise.cases):
        sentences.append(hidden_note(hidden))
    return [*sentences, f"Full marks are {exercise.max_score}."]
