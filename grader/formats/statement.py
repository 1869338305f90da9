"""An exercise as students read it: the author's statement, then the facts from the file, so that the two agree."""

import re
from textwrap import dedent, fill

from grader.common.errors import UsageError
from grader.common.text import counted, plural, printable, printable_lines, ranges
from grader.core import points
from grader.core.words import Way
from grader.exercise import description
from grader.exercise.model import Exercise

_LAYOUTS = {
    "tower": "in a tower on {}, the largest at the bottom",
    "inverted": "on {}, the smallest at the bottom",
    "shuffled": "on {}, in any order",
    "scattered": "spread over {}",
}


def statement(exercise: Exercise) -> str:
    facts = [*_what_to_write(exercise), " ".join(_rules(exercise)), " ".join(_marks(exercise))]
    parts = [
        f"# {exercise.title}",
        authors_text(exercise) or fill(_puzzle(exercise), 79),
        "## What to write",
        *(fact if fact.startswith("    ") else fill(printable(fact), 79) for fact in facts if fact),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def authors_text(exercise: Exercise) -> str:
    if not exercise.statement:
        return ""
    try:
        return "\n".join(printable_lines(exercise.statement.read_text("utf-8-sig").strip()))
    except UnicodeDecodeError:
        raise UsageError(f"{exercise.statement} is not UTF-8 text; save it as UTF-8") from None


def _puzzle(exercise: Exercise) -> str:
    """For an exercise with no statement that still applies."""
    label = dict(zip(exercise.stacks, exercise.labels, strict=True))

    def where(key: str, joint: str) -> str:
        kind, stacks = next(iter(exercise.settings.get(key, {"given": []}).items()))
        names = [f"`{label[name]}`" for name in ([stacks] if isinstance(stacks, str) else stacks)]
        return _LAYOUTS.get(kind, "as each case has them").format(joint.join(names))

    noun = exercise.item
    order = f", and never put one on a smaller {noun}" * exercise.cases[0].puzzle.ordered
    return printable(
        f"The stacks are {', '.join(f'`{name}`' for name in exercise.labels)}. The n {plural(noun)} begin "
        f"{where('start', ', ')}. They must end {where('goal', ' or ')}. Move one top {noun} at a time{order}."
    )


def _what_to_write(exercise: Exercise) -> list[str]:
    task, noun = exercise.task, exercise.item
    facts = [f"Name your file `{task.file}`."] * (task.file != task.language.default_file)
    numbers = f"The {plural(noun)} are the numbers 1 (the smallest) to n"
    if task.driver:
        docstring = re.match(r'\s*(?:#.*\s*)*r?"""(.*?)"""', task.driver.text, re.S)
        facts += [description.how_it_is_run(exercise), " ".join(dedent(docstring[1]).split()) if docstring else ""]
    elif task.call:
        by_place = "Arguments go by position, so you may name your parameters as you like."
        by_place = "Where it names an argument, your parameter must have that name." if task.call.keywords else by_place
        given = ", and they are already on the stacks" * bool(task.call.stacks)
        facts.append(f"The grader calls `{task.call}`. {by_place} {numbers}{given}.")
    else:
        facts.append(f"{description.how_it_is_run(exercise)} What you print before you read is a prompt. {numbers}.")
    if task.provides:
        names = ", ".join(f"`{each.name}`" for each in task.provides)
        facts.append(f"You may {task.language.import_verb} {names}. The grader uses the course's copy, and not yours.")
    if task.answer.by is not Way.STACKS:
        facts += _with_example(description.how_to_answer(exercise))
        facts += ["Letter case, extra spaces and a closing full stop do not matter. Other lines are passed over."] * (
            task.answer.by is Way.PRINTING
        )
    elif task.call:
        source, target = (exercise.stacks[index] for index in min(exercise.cases[0].puzzle.routes))
        move = task.language.move.format(source=source, target=target)
        only_moves = "" if task.answer.total else " Only moves count: what you print or return does not."
        facts += [
            task.language.stack_operations,
            f"A move is one {noun} popped from one stack and pushed onto another, as in `{move}`.{only_moves}",
        ]
    if task.answer.total:
        facts += _with_example(description.how_to_total(exercise, exercise.demonstration))
    return facts


def _with_example(sentence: str) -> list[str]:
    """As a block of code, so that Markdown leaves it as it is."""
    words, has_example, example = sentence.partition(", like: ")
    return [f"{words}, like this:", f"    {printable(example)}"] if has_example else [words]


def _rules(exercise: Exercise) -> list[str]:
    puzzle, count = exercise.cases[0].puzzle, len(exercise.stacks)
    sentences = [description.allowed_moves(exercise)] if len(puzzle.routes) < count * (count - 1) else []
    if puzzle.hand:
        sentences.append(f"{description.hand(exercise)} Every push is a move, unless it only puts something back.")
    if exercise.has_budget:
        budgets = dict.fromkeys(f"{case.target_moves:,} for n = {case.n}" for case in exercise.cases if not case.hidden)
        sentences.append(f"The most moves for full marks are {', '.join(budgets)}.")
    return [*sentences, *(description.requirement(exercise, name) for name in exercise.requires)]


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
    if exercise.credit:
        sentences.append("A whole tower on the wrong stack may earn part of that.")
    if hidden := sum(case.hidden for case in exercise.cases):
        sentences.append(description.hidden_note(hidden))
    if withheld := exercise.withheld:
        sentences.append(
            f"There {'is' if withheld.cases == 1 else 'are'} also {counted(withheld.cases, 'hidden case')}, "
            f"worth {withheld.points}, which your own checks leave out."
        )
    full_marks = points.total([exercise.max_score, withheld.points if withheld else 0])
    return [*sentences, f"Full marks are {full_marks}."]
