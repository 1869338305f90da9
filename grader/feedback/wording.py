"""What happened and which rule it breaks, for each code."""

from grader.common.text import counted, listed, plural
from grader.core.ending import Ending
from grader.core.judge import Violation
from grader.core.outcome import Outcome
from grader.core.protocol import Requirement, Stop, Way
from grader.core.puzzle import Position
from grader.core.report import Code
from grader.exercise import description
from grader.exercise.answers import RETURNED
from grader.exercise.model import Exercise

TOP_LEVEL_HINT = 'Put demo code under `if __name__ == "__main__":`, which the grader does not run.'
MISSED = {
    Requirement.RECURSION: "The moves are not made or gathered by a function that calls itself.",
    Requirement.NO_RECURSION: "A function is called again while it is still running.",
    Requirement.NO_LOOPS: "The solution uses a loop.",
    Requirement.NO_IMPORTS: "The solution uses an imported module.",
}
_STATED = {Way.STACKS: "made", Way.PRINTING: "printed", Way.RETURNING: "returned"}


def what_happened(exercise: Exercise, outcome: Outcome) -> str:
    """One sentence, without its full stop."""
    if outcome.violation:
        return _violation(exercise, outcome.violation, outcome.ending)
    if outcome.ending.code:
        return describe_ending(exercise, outcome.ending)
    subject, by, moves = exercise.task.subject, exercise.task.answer.by, counted(outcome.moves, "move")
    if outcome.code is Code.NO_MOVES:
        if by is Way.STACKS:
            return f"{subject} returned without moving any {exercise.item}"
        first = f'. Its first line was "{outcome.ending.detail}"' if outcome.ending.detail else ""
        return f"{subject} {_STATED[by]} {'no line that is a move' if first else 'no moves'}{first}"
    if outcome.code is Code.WRONG_FINAL_STATE:
        did = f"returned after {moves}, but" if by is Way.STACKS else f"{_STATED[by]} {moves}, and after that"
        return f"{subject} {did} {_what_is_amiss(exercise, outcome)}"
    if outcome.code is Code.WRONG_ANSWER:
        gave = "returned" if exercise.task.answer.total == RETURNED else "printed"
        total = f"a total of {outcome.ending.total:,}" if outcome.ending.total is not None else outcome.ending.subject
        return f"{subject} {_STATED[by]} {moves}, but {gave} {total or 'no total'}"
    aim = "the budget is" if exercise.has_budget else "the shortest solution takes"
    return f"The puzzle was solved in {moves}, but {aim} {outcome.case.target_moves:,}"


def nearest_goal(outcome: Outcome) -> Position:
    def shared(goal: Position) -> int:
        return sum(sum(set(ours) & set(theirs)) for ours, theirs in zip(goal, outcome.position, strict=True))

    return max(outcome.case.puzzle.goals, key=shared)


def _what_is_amiss(exercise: Exercise, outcome: Outcome) -> str:
    is_on, belongs_on = (
        {item: name for name, stack in exercise.named(position).items() for item in stack}
        for position in (outcome.position, nearest_goal(outcome))
    )
    astray = [item for item in is_on if is_on[item] != belongs_on[item]]
    if not astray:
        return f"the {plural(exercise.item)} are in the wrong order"
    worst = max(astray)
    whole = len(astray) == outcome.case.n > 1 and len({(is_on[item], belongs_on[item]) for item in astray}) == 1
    subject = f"the {plural(exercise.item)} are" if whole else f"{exercise.item} {worst} is"
    return f"{subject} on {is_on[worst]}, not on {belongs_on[worst]}"


def _violation(exercise: Exercise, violation: Violation, ending: Ending) -> str:
    noun, stack = exercise.item, exercise.labels[violation.stack]
    item = f"{noun.capitalize()} {violation.item}"
    match violation.code:
        case Code.LARGER_ON_SMALLER:
            return f"{item} was put on the smaller {noun} {violation.other}"
        case Code.MOVE_NOT_ALLOWED:
            return f"{item} was moved from {exercise.labels[violation.other or 0]} to {stack}, which is not allowed"
        case Code.ONE_AT_A_TIME:
            if exercise.cases[0].puzzle.hand:
                return f"{item} was moved while too many others were off the stacks"
            return f"More than one {noun} changed place in a single move"
        case Code.DUPLICATED_ITEM:
            return f"{item} was pushed onto {stack} without being popped from anywhere, so there is a copy too many"
        case Code.DROPPED_ITEM:
            return f"{item} was popped from {stack} and never pushed anywhere"
        case Code.UNKNOWN_ITEM:
            pushed = ending.detail if ending.code is Code.UNKNOWN_ITEM else "something"
            return f"The code pushed {pushed} onto {stack}, and that is not one of the {plural(noun)}"
    return _from_nothing(exercise, stack)


def _from_nothing(exercise: Exercise, stack: str) -> str:
    by = exercise.task.answer.by
    return f"The code {'popped' if by is Way.STACKS else f'{_STATED[by]} a move'} from {stack}, which was empty"


def describe_ending(exercise: Exercise, ending: Ending) -> str:
    task, subject, detail = exercise.task, ending.subject, ending.detail
    stated, noun, (named, _, top) = _STATED[task.answer.by], exercise.item, detail.partition(" ")
    function = detail or next(iter(task.names), "the answer")
    moving = "pushing and popping" if task.answer.by is Way.STACKS else "giving moves"
    absent = "not available in the grader"
    kind = "class" if function[:1].isupper() and function != task.subject else "function"
    missing = f"{ending.entry} has no {kind}" if ending.entry else f"No file defines a {kind}"
    several = f"Several files define {function}: {listed(ending.candidates)}. Name the one to grade {task.file}"
    misfit = f"cannot be called as {task.call}" if task.call else "does not take the arguments that it is given"
    sentences = {
        Stop.EMPTY_POP: _from_nothing(exercise, subject),
        Stop.EMPTY_PEEK: f"The code looked at the top of {subject}, which was empty",
        Stop.NOT_A_STACK_OPERATION: f"`{detail}` is not a stack operation"
        if detail
        else f"{subject} was changed in some other way than by a push or a pop",
        Stop.FAULT: f"The code {detail}",
        Stop.NO_MODULE: f"The module {subject} is {absent}",
        Stop.NO_INPUT: "The program asked for more input than there is"
        if task.stdin
        else f"Keyboard input is {absent}",
        Stop.NO_FILES: f"Files are {absent}",
        Stop.NO_THREADS: f"Threads are {absent}",
        Stop.NO_SYSTEM: f"Other programs and the network are {absent}",
        Stop.RECURSION: "The recursion went too deep: calls kept being made, and did not return",
        Stop.OPERATIONS: f"The code kept {moving}, far beyond what any solution needs",
        Stop.FUEL: "The code ran for far too long and was stopped; it may be in an endless loop",
        Stop.REPEATS: "The code is in an endless loop: it came back to the same line with nothing changed",
        Stop.MEMORY: f"The code ran out of memory; it may use {exercise.memory_mb} MB",
        Stop.BLOCKED: "The code began to wait for something that cannot happen in the grader",
        Stop.EXIT: "The code ended the whole program" + " with an error" * (task.stdin is not None),
        Stop.FORGERY: "The code interfered with the grader's record of the moves",
        Stop.CRASH: "The code brought Python itself to a halt",
        Stop.SYNTAX_ERROR: f"{'The compiler' if task.is_cpp else 'Python'} cannot read the code: {detail.rstrip('.?')}",
        Stop.WRONG_SIGNATURE: f"{subject}({detail}) {misfit}",
        Stop.NO_METHOD: f"{detail} has no method named {subject}",
        Stop.WRONG_ITEM: f"The code {stated} a move of {noun} {named} from {subject}, but {noun} {top} is on top there",
        Stop.WRONG_NUMBER: f"The code {stated} the number {detail} for move {subject}",
        Stop.UNKNOWN_LABEL: f"The code {stated} a move with {subject} in it, which is no stack: {detail}",
        Stop.WRONG_SHAPE: f"Among the moves that the code returned is {detail}, which is not a move",
        Stop.WRONG_RESULT: f"The code returned {detail}, and not the moves",
        Stop.REJECTED: f"The answer was not accepted: {detail.rstrip('.')}",
        Stop.NO_FUNCTION: several if ending.candidates else f"{missing} named {function}",
        Stop.FUNCTION_REPLACED: (
            f"The name {function} is given another value after its def, so it is no longer a function"
        ),
        Stop.FUNCTION_OUT_OF_REACH: (
            f"{function} is written inside a function or a block that does not run when the file is imported"
        ),
    }
    return sentences.get(ending.stop, f"The code raised {detail.rstrip('.')}")


def rule(exercise: Exercise, outcome: Outcome) -> str | None:
    task, noun = exercise.task, exercise.item
    function = task.subject
    inside = function if task.call else function.lower()
    a_noun = f"{'An' if noun[0] in 'aeiou' else 'A'} {noun}"
    if (needed := outcome.ending.needed) and outcome.code is outcome.ending.code:
        if outcome.ending.needed_from_main:
            return f"{function} needs {needed}, which is set only under `if __name__`. The grader does not run that."
        if needed not in task.names:
            return f"{function} needs {needed}, which was never set because this line failed."
    match outcome.code:
        case Code.LARGER_ON_SMALLER:
            return f"{a_noun} may only go on an empty stack or on a larger {noun}."
        case Code.ONE_AT_A_TIME if outcome.case.puzzle.hand:
            return description.hand(exercise)
        case Code.ONE_AT_A_TIME:
            return f"A move takes one top {noun} to another stack. Put it down before you move the next."
        case Code.MOVE_NOT_ALLOWED:
            return description.allowed_moves(exercise)
        case Code.EMPTY_POP:
            return f"Only a stack that holds {a_noun.lower()} has a top."
        case Code.UNKNOWN_ITEM:
            return f"Only the puzzle's own {plural(noun)}, the numbers 1 to n, may be pushed."
        case Code.DUPLICATED_ITEM | Code.DROPPED_ITEM:
            return f"A move is one pop and one push of the same {noun}."
        case Code.NOT_A_STACK_OPERATION:
            return description.stack_operations(exercise)
        case Code.WRONG_ANSWER if not outcome.ending.code:
            return description.how_to_total(exercise, outcome.case)
        case Code.WRONG_ANSWER if outcome.ending.stop is Stop.WRONG_ITEM:
            return f"The {plural(noun)} are numbered from 1, the smallest, and only a top one can move."
        case Code.WRONG_ANSWER if outcome.ending.stop is Stop.WRONG_NUMBER:
            return "Moves are numbered from 1, in the order in which they are made."
        case Code.WRONG_ANSWER if outcome.ending.stop is Stop.UNKNOWN_LABEL:
            return f"The stacks are {', '.join(exercise.labels)}."
        case Code.NO_MOVES | Code.WRONG_ANSWER if task.answer.by is not Way.STACKS:
            return description.how_to_answer(exercise)
        case Code.NO_MOVES if task.call:
            return f"The grader sees only what is popped from and pushed onto the stacks that it passes to {function}."
        case Code.WRONG_FINAL_STATE:
            when = f"When {inside} returns" if task.answer.by is Way.STACKS else "After the last move"
            towers = [name for goal in outcome.case.puzzle.goals for name, pile in exercise.named(goal).items() if pile]
            either = f" The tower may be on {' or '.join(towers)}." * (len(outcome.case.puzzle.goals) > 1)
            return f"{when}, the stacks must be as expected.{either}"
        case Code.RECURSION_LIMIT | Code.STEP_LIMIT | Code.TIME_LIMIT | Code.ABORTED:
            return f"{function} must finish{' by returning' * (task.stdin is None)}."
        case Code.MISSING_FUNCTION | Code.WRONG_SIGNATURE:
            return description.how_it_is_run(exercise)
    return None


def near_miss(ending: Ending) -> str:
    return f'The line "{ending.near_miss}" was not counted, since it is not worded as a move must be.'


def top_level_failure(exercise: Exercise, ending: Ending) -> str:
    why = with_stop(describe_ending(exercise, ending))
    return f"Top-level code was passed over, which in itself costs no marks. {why}"


def failed_print(exercise: Exercise, ending: Ending) -> str:
    return f"A print failed and was passed over, which costs no marks. {with_stop(describe_ending(exercise, ending))}"


def with_stop(text: str, aside: str = "") -> str:
    """The aside goes before any question of Python's, such as "Did you mean"."""
    sentence, did_you, question = text.partition(". Did you ")
    sentence += f" ({aside})" if aside else ""
    return f"{sentence}{did_you}{question.rstrip('?')}?" if did_you else f"{sentence}."


def wasted_move(exercise: Exercise, move: int) -> str:
    if exercise.has_budget:
        return f"Move {move:,} is the first that is over the budget."
    return f"Move {move:,} is the first that leaves a shortest path."


def hidden_failures(count: int) -> str:
    return f"{counted(count, 'hidden case')} did not pass."


def feedback_failed(why: str) -> str:
    return f"The score stands, but some of the feedback could not be worked out: {why}."


def skipped_note(count: int) -> str:
    skipped = f"{counted(count, 'case')} {'was' if count == 1 else 'were'} skipped"
    return f"The code ran into a limit at two sizes in a row, so {skipped}."


def output_limit(exercise: Exercise) -> str:
    return f"The code printed over {exercise.limits.output_kb:,} kB in one case. That costs no marks."


def course_fault(outcome: Outcome) -> str:
    why = "in a hidden case" if outcome.case.hidden else f"{outcome.ending.detail.rstrip('.')} (n = {outcome.case.n})"
    advice = "If a wrong answer caused this, its author should check for that with `assert`."
    return f"The exercise's own code failed, so there is no score: {outcome.ending.subject}: {why}. {advice}"


def wrong_optimum(exercise: Exercise, outcome: Outcome, true_moves: int) -> str:
    case, kind = outcome.case, "budget" if exercise.has_budget else "optimum"
    facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but it can be done in {counted(true_moves, 'move')}"
    if true_moves > case.target_moves:
        facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but the fewest moves are {true_moves:,}"
    if case.hidden:
        facts = f"the {kind} of a hidden case is wrong"
    return f"The exercise is at fault, not the submission: {facts}. Its author should run `grader verify`."
