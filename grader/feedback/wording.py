"""What happened and which rule it breaks, for each code."""

from grader.common.text import counted, plural
from grader.core.judge import Violation
from grader.core.outcome import LOAD_FAILURES, Outcome
from grader.core.program import Ending
from grader.core.puzzle import Position
from grader.core.words import Code, Requirement, Stop, Way
from grader.exercise import description
from grader.exercise.answers import RETURNED
from grader.exercise.languages import is_header
from grader.exercise.model import Exercise

MISSED = {
    Requirement.RECURSION: "The moves are not worked out by a function that calls itself.",
    Requirement.NO_RECURSION: "A function is called again while it is still running.",
    Requirement.NO_LOOPS: "The solution uses a loop.",
    Requirement.NO_IMPORTS: "The solution uses an imported module.",
}
INPUT_RAN_OUT = "It also asked for more input, and there was none."
_STATED = {Way.STACKS: "made", Way.PRINTING: "printed", Way.RETURNING: "returned"}
_ABSENT = "not available in the grader"
_ENDINGS = {
    Stop.EMPTY_PEEK: "The code looked at the top of {subject}, which was empty",
    Stop.WRONG_ITEM: "The code {stated} a move of {noun} {named} from {subject}, but {noun} {top} is on top there",
    Stop.NO_SUCH_ITEM: "The code {stated} a move of {noun} {detail}, and there is no such {noun}",
    Stop.SAME_STACK: "The code {stated} a move from {subject} to {subject}",
    Stop.WRONG_NUMBER: "The code {stated} the number {detail} for move {subject}",
    Stop.UNKNOWN_LABEL: "The code {stated} a move with {subject} in it, which is no stack: {detail}",
    Stop.WRONG_SHAPE: "Among the moves that the code returned is {detail}, which is not a move",
    Stop.WRONG_RESULT: "The code returned {detail}, and not the moves",
    Stop.REJECTED: "The answer was not accepted: {sentence}",
    Stop.FAULT: "The code {detail}",
    Stop.NO_MODULE: "The module {subject} is " + _ABSENT,
    Stop.NO_FILE: "The file {subject} is " + _ABSENT,
    Stop.NO_SYSTEM: "Other programs, the network and waiting for another thread are " + _ABSENT,
    Stop.RECURSION: "The recursion went too deep: calls kept being made, and did not return",
    Stop.MEMORY: "The code ran out of memory; it may use {memory} MB",
    Stop.NO_METHOD: "{detail} has no method named {subject}",
    Stop.FUEL: "The code ran for far too long and was stopped; it may be in an endless loop",
    Stop.BLOCKED: "The code began to wait for something that cannot happen in the grader",
    Stop.CRASH: "The code brought Python itself to a halt",
    Stop.FORGERY: "The code interfered with the grader's record of the moves",
}
_REMEDIES = {
    "main": "main was left out",
    "std": "`using namespace std;` was added",
    "name": "your own name was taken, and not the library's",
}
_RULES_OF_ANSWERS = {
    Stop.WRONG_ITEM: "The {nouns} are numbered from 1, the smallest, and only a top one can move.",
    Stop.NO_SUCH_ITEM: "The {nouns} are numbered from 1, the smallest, to n.",
    Stop.SAME_STACK: "A move takes a top {noun} to another stack.",
    Stop.WRONG_NUMBER: "Moves are numbered from 1, in the order in which they are made.",
    Stop.UNKNOWN_LABEL: "The stacks are {labels}.",
}


def what_happened(exercise: Exercise, outcome: Outcome) -> str:
    """One sentence, without its full stop."""
    if outcome.violation:
        return _violation(exercise, outcome.violation, outcome.ending)
    if outcome.ending.code:
        return _ending(exercise, outcome.ending)
    subject, by, moves = exercise.task.subject, exercise.task.answer.by, counted(outcome.moves, "move")
    if outcome.code is Code.NO_MOVES:
        if by is Way.STACKS:
            return f"{subject} returned without moving any {exercise.item}"
        if first := outcome.ending.output.first_other_line:
            return f'{subject} {_STATED[by]} no line that is a move. Its first line was "{first}"'
        if by is Way.PRINTING and outcome.ending.output.written:
            return f"{subject} printed no moves to standard output"
        return f"{subject} {_STATED[by]} no moves"
    if outcome.code is Code.WRONG_FINAL_STATE:
        did = f"returned after {moves}, but" if by is Way.STACKS else f"{_STATED[by]} {moves}, and after that"
        return f"{subject} {did} {_what_is_amiss(exercise, outcome)}"
    if outcome.code is Code.WRONG_ANSWER:
        return f"{subject} {_STATED[by]} {moves}, but {_wrong_total(exercise, outcome)}"
    aim = "the budget is" if exercise.has_budget else "the shortest solution takes"
    return f"The puzzle was solved in {moves}, but {aim} {outcome.case.target_moves:,}"


def _wrong_total(exercise: Exercise, outcome: Outcome) -> str:
    gave = "returned" if exercise.task.answer.total == RETURNED else "printed"
    if not (total := outcome.ending.total):
        return f"{gave} {outcome.ending.subject or 'no total'}"
    if total.moves == outcome.moves:
        return f"its total says that n is {total.n}"
    return f"{gave} a total of {total.moves:,}"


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


def _ending(exercise: Exercise, ending: Ending) -> str:
    task, subject, detail = exercise.task, ending.subject, ending.detail
    match ending.stop:
        case Stop.EMPTY_POP:
            return _from_nothing(exercise, subject)
        case Stop.NOT_A_STACK_OPERATION if detail:
            return f"`{detail}` is not a stack operation"
        case Stop.NOT_A_STACK_OPERATION:
            return f"{subject} was changed in some other way than by a push or a pop"
        case Stop.NO_INPUT:
            return "The program asked for more input than there is" if task.stdin else f"Keyboard input is {_ABSENT}"
        case Stop.OPERATIONS:
            moving = "pushing and popping" if task.answer.by is Way.STACKS else "giving moves"
            return f"The code kept {moving}, far beyond what any solution needs"
        case Stop.EXIT if detail and task.stdin is not None:
            return f"The program ended with the status {detail}, which stands for an error"
        case Stop.EXIT:
            return "The code ended the whole program" + ("" if task.stdin is None else " with an error")
        case stop if ending.code in LOAD_FAILURES and stop not in _ENDINGS:
            return _cannot_run(exercise, ending)
    named, _, top = detail.partition(" ")
    template = _ENDINGS.get(ending.stop, "The code raised {sentence}{in_course_file}")
    return template.format(
        subject=subject,
        detail=detail,
        sentence=detail.rstrip("."),
        stated=_STATED[task.answer.by],
        noun=exercise.item,
        named=named,
        top=top,
        memory=exercise.memory_mb,
        in_course_file=_in_course_file(ending),
    )


def _in_course_file(ending: Ending) -> str:
    error = ending.course_error
    if not error or not error.place or error.is_plainly_the_students or "Did you" in ending.detail:
        return ""
    return f" (in the course's {error.place.file}, line {error.place.line})"


def _cannot_run(exercise: Exercise, ending: Ending) -> str:
    task, subject, detail = exercise.task, ending.subject, ending.detail
    if ending.stop is Stop.SYNTAX_ERROR:
        return f"{task.language.reader} cannot read the code: {detail.rstrip('.?')}"
    if ending.stop is Stop.WRONG_SIGNATURE:
        misfit = f"cannot be called as {task.call}" if task.call else "does not take the arguments that it is given"
        return f"{subject}({detail}) {misfit}"
    name = detail or next(iter(task.names), "the answer")
    if ending.stop is Stop.SEVERAL_FILES:
        if is_header(name):
            return f"Several files are named {name}: {subject}. Keep only one"
        is_the_answer = name in (*task.names, task.subject, "main", "the answer")
        naming = f", or name the one to grade {task.file}" if is_the_answer and not is_header(subject) else ""
        return f"Several files define {name}: {subject}. Keep only one{naming}"
    kind = "class" if name[:1].isupper() and name != task.subject else "function"
    return f"{subject} has no {kind} named {name}" if subject else f"No file defines a {kind} named {name}"


def rule(exercise: Exercise, outcome: Outcome, needed: str) -> str | None:
    """`needed` is a global that a failed top-level statement would have set."""
    task = exercise.task
    if needed and needed not in task.names and outcome.code is outcome.ending.code:
        return f"{task.subject} needs {needed}, which was never set because this line failed."
    match outcome.code:
        case Code.NO_MOVES | Code.WRONG_ANSWER:
            return _rule_of_answering(exercise, outcome)
        case Code.WRONG_FINAL_STATE:
            return _rule_of_the_goal(exercise, outcome)
        case Code.ABORTED if task.stdin is not None:
            return f"{task.subject} must finish, or exit with 0. Exiting with any other number or a text is an error."
        case Code.RECURSION_LIMIT | Code.STEP_LIMIT | Code.TIME_LIMIT | Code.ABORTED:
            return f"{task.subject} must finish by returning." if task.stdin is None else f"{task.subject} must finish."
        case Code.MISSING_FUNCTION | Code.WRONG_SIGNATURE:
            return description.how_it_is_run(exercise)
    return _rule_of_moving(exercise, outcome)


def _rule_of_moving(exercise: Exercise, outcome: Outcome) -> str | None:
    noun = exercise.item
    a_noun = f"{'An' if noun[0] in 'aeiou' else 'A'} {noun}"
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
            return exercise.task.language.stack_operations
    return None


def _rule_of_answering(exercise: Exercise, outcome: Outcome) -> str | None:
    task, noun = exercise.task, exercise.item
    if outcome.has_wrong_total:
        return description.how_to_total(exercise, outcome.case)
    if template := _RULES_OF_ANSWERS.get(outcome.ending.stop):
        return template.format(noun=noun, nouns=plural(noun), labels=", ".join(exercise.labels))
    if task.answer.by is not Way.STACKS:
        return description.how_to_answer(exercise)
    if outcome.code is Code.NO_MOVES and task.call:
        return f"The grader sees only what is popped from and pushed onto the stacks that it passes to {task.subject}."
    return None


def _rule_of_the_goal(exercise: Exercise, outcome: Outcome) -> str:
    task, goals = exercise.task, outcome.case.puzzle.goals
    function = task.subject if task.call else task.subject.lower()
    when = f"When {function} returns" if task.answer.by is Way.STACKS else "After the last move"
    sentence = f"{when}, the stacks must be as expected."
    towers = [name for goal in goals for name, pile in exercise.named(goal).items() if pile]
    return f"{sentence} The tower may be on {' or '.join(towers)}." if len(goals) > 1 else sentence


def near_miss(line: str) -> str:
    return f'The line "{line}" was not counted, since it is not worded as a move must be.'


def missing_return(function: str, outcome: Outcome) -> str:
    """It quotes no value, since there was none."""
    moves = "The moves reach the goal, but " if outcome.has_wrong_total else ""
    return f"{moves}{function} came to its end without a `return` of a value, and its result is used"


def does_not_compile(ending: Ending) -> tuple[str, str]:
    """The warning, and its hint."""
    remedy = _REMEDIES[ending.subject]
    text = f"The file does not compile as it is, so {remedy}. That costs no marks. The compiler said: {ending.detail}"
    hint = "Your own compiler will refuse it too. What does this line need?"
    return text if text.endswith("?") else f"{text.rstrip('.')}.", hint


def not_utf_8(file: str, encoding: str) -> str:
    encodings = f"UTF-8 or {encoding}" if encoding else "UTF-8"
    return (
        f"{file} is not saved as {encodings}, so some of its characters could not be read. That may be what is wrong. "
        "Save it as UTF-8, and check it again."
    )


def skipped_statement(exercise: Exercise, ending: Ending) -> tuple[str, str]:
    """The warning, and its hint."""
    text = f"A top-level statement was skipped, which in itself costs no marks. {with_stop(_ending(exercise, ending))}"
    if ending.stop is Stop.NO_MODULE:
        return text, "If your answer does not use that module, you can remove the import."
    return text, 'Put demo code under `if __name__ == "__main__":`, so that it does not run when the file is imported.'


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


def skipped_note(count: int) -> str:
    skipped = f"{counted(count, 'case')} {'was' if count == 1 else 'were'} skipped"
    return f"The code ran into a limit at two sizes in a row, so {skipped}."


def output_limit(exercise: Exercise) -> str:
    return f"The code printed over {exercise.limits.output_kb:,} kB in one case. That costs no marks."
