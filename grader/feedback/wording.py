"""What happened and which rule it breaks, for each code."""

from grader.common.text import counted, listed, plural
from grader.exercise.description import STACK_OPERATIONS, allowed_moves
from grader.exercise.model import Exercise
from grader.judging.judge import Violation
from grader.judging.outcome import Outcome
from grader.model.ending import Ending
from grader.model.protocol import Cause, Stop
from grader.model.report import Code

TOP_LEVEL_HINT = 'Put demo code under `if __name__ == "__main__":`, which the grader does not run.'


def what_happened(exercise: Exercise, outcome: Outcome) -> str:
    """One sentence, without its full stop."""
    if outcome.violation:
        return _violation(exercise, outcome.violation, outcome.ending)
    if outcome.ending.code:
        return describe_ending(exercise, outcome.ending)
    function, item, target = exercise.call.function, exercise.item, outcome.case.target_moves
    if outcome.code is Code.NO_MOVES:
        return f"{function} returned without moving any {item}"
    if outcome.code is Code.WRONG_FINAL_STATE:
        return f"{function} returned after {counted(outcome.moves, 'move')}, but {_what_is_amiss(exercise, outcome)}"
    aim = "the budget is" if exercise.has_budget else "the shortest solution takes"
    return f"The puzzle was solved in {counted(outcome.moves, 'move')}, but {aim} {target:,}"


def _what_is_amiss(exercise: Exercise, outcome: Outcome) -> str:
    actual, goal = outcome.position, outcome.case.puzzle.goal
    is_on, belongs_on = (
        {item: name for name, stack in exercise.named(position).items() for item in stack}
        for position in (actual, goal)
    )
    astray = [item for item in is_on if is_on[item] != belongs_on[item]]
    if not astray:
        return f"the {plural(exercise.item)} are in the wrong order"
    worst = max(astray)
    whole = len(astray) == outcome.case.n > 1 and len({(is_on[item], belongs_on[item]) for item in astray}) == 1
    subject = f"the {plural(exercise.item)} are" if whole else f"{exercise.item} {worst} is"
    return f"{subject} on {is_on[worst]}, not on {belongs_on[worst]}"


def _violation(exercise: Exercise, violation: Violation, ending: Ending) -> str:
    noun, stack = exercise.item, exercise.stacks[violation.stack]
    item = f"{noun.capitalize()} {violation.item}"
    match violation.code:
        case Code.LARGER_ON_SMALLER:
            return f"{item} was put on the smaller {noun} {violation.other}"
        case Code.MOVE_NOT_ALLOWED:
            return f"{item} was moved from {exercise.stacks[violation.other or 0]} to {stack}, which is not allowed"
        case Code.ONE_AT_A_TIME:
            return f"More than one {noun} changed place in a single move"
        case Code.DUPLICATED_ITEM:
            return f"{item} was pushed onto {stack} without being popped from anywhere, so there is a copy too many"
        case Code.DROPPED_ITEM:
            return f"{item} was popped from {stack} and never pushed anywhere"
        case Code.UNKNOWN_ITEM:
            pushed = ending.detail if ending.code is Code.UNKNOWN_ITEM else "something"
            return f"The code pushed {pushed} onto {stack}, and that is not one of the {plural(noun)}"
    return f"The code popped from {stack}, which was empty"


def describe_ending(exercise: Exercise, ending: Ending) -> str:
    function, subject, detail = exercise.call.function, ending.subject, ending.detail
    absent = "not available in the grader"
    missing = f"{ending.entry} has no function" if ending.entry else "No file defines a function"
    several = f"Several files define {function}: {listed(ending.candidates)}. Name the one to grade solution.py"
    sentences = {
        Stop.EMPTY_POP: f"The code popped from {subject}, which was empty",
        Stop.EMPTY_PEEK: f"The code looked at the top of {subject}, which was empty",
        Stop.NOT_A_STACK_OPERATION: f"`{detail}` is not a stack operation",
        Stop.NO_MODULE: f"The module {subject} is {absent}",
        Stop.NO_INPUT: f"Keyboard input is {absent}",
        Stop.NO_FILES: f"Files are {absent}",
        Stop.NO_THREADS: f"Threads are {absent}",
        Stop.NO_SYSTEM: f"Other programs and the network are {absent}",
        Stop.RECURSION: "The recursion went too deep: calls kept being made, and did not return",
        Stop.OPERATIONS: "The code kept pushing and popping, far beyond what any solution needs",
        Stop.FUEL: "The code ran for far too long and was stopped; it may be in an endless loop",
        Stop.MEMORY: f"The code ran out of memory; it may use {exercise.limits.memory_mb} MB",
        Stop.BLOCKED: "The code began to wait for something that cannot happen in the grader",
        Stop.EXIT: "The code ended the whole program",
        Stop.FORGERY: "The code interfered with the grader's record of the moves",
        Stop.CRASH: "The code brought Python itself to a halt",
        Stop.SYNTAX_ERROR: f"Python cannot read the code: {detail.rstrip('.?')}",
        Stop.WRONG_SIGNATURE: f"{function}({detail}) cannot be called as {exercise.signature}",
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
    noun, function = exercise.item, exercise.call.function
    a_noun = f"{'An' if noun[0] in 'aeiou' else 'A'} {noun}"
    if (needed := outcome.ending.needed) and outcome.code is outcome.ending.code:
        if outcome.ending.needed_from_main:
            return f"{function} needs {needed}, which is set only under `if __name__`. The grader does not run that."
        if needed != function:
            return f"{function} needs {needed}, which was never set because this line failed."
    match outcome.code:
        case Code.LARGER_ON_SMALLER:
            return f"{a_noun} may only go on an empty stack or on a larger {noun}."
        case Code.ONE_AT_A_TIME:
            return f"A move takes one top {noun} to another stack. Put it down before you move the next."
        case Code.MOVE_NOT_ALLOWED:
            return allowed_moves(exercise)
        case Code.EMPTY_POP:
            return f"Only a stack that holds {a_noun.lower()} has a top."
        case Code.UNKNOWN_ITEM:
            return f"Only the puzzle's own {plural(noun)}, the numbers 1 to n, may be pushed."
        case Code.DUPLICATED_ITEM | Code.DROPPED_ITEM:
            return f"A move is one pop and one push of the same {noun}."
        case Code.NOT_A_STACK_OPERATION:
            return STACK_OPERATIONS
        case Code.NO_MOVES:
            return f"The grader sees only what is popped from and pushed onto the stacks that it passes to {function}."
        case Code.WRONG_FINAL_STATE:
            return f"When {function} returns, the stacks must be as expected."
        case Code.RECURSION_LIMIT | Code.STEP_LIMIT | Code.TIME_LIMIT | Code.ABORTED:
            return f"{function} must finish by returning."
        case Code.MISSING_FUNCTION | Code.WRONG_SIGNATURE:
            return f"The grader imports your file and calls {exercise.signature}."
    return None


def hint(exercise: Exercise, outcome: Outcome, cause: Cause, subject: str, line: int | None) -> str | None:
    """Points at the mistake and leaves the mending to the student."""
    noun, function, signature = exercise.item, exercise.call.function, exercise.signature
    nouns = plural(noun)
    where = f" on line {line}" if line else ""
    hints = {
        Cause.SWAPPED_DESTINATION: (
            f"The {nouns} end on {subject}, as if that were the destination. Compare the order of your parameters, "
            f"and of the stacks that you pass on, with {signature}."
        ),
        Cause.PARITY: (
            f"It works when n is {subject}, and otherwise builds the tower on the wrong stack. "
            "What should depend on whether n is odd or even?"
        ),
        Cause.MISSING_BASE_CASE: "n went below zero and kept falling. No base case stopped the recursion.",
        Cause.N_NEVER_SHRINKS: "n never gets smaller from one call to the next, so the base case is never reached.",
        Cause.BASE_CASE_SKIPS_DISK: f"The base case{where} stops while there is still one {noun} to move.",
        Cause.WRONG_STACKS_IN_CALL: (
            f"Look at the stacks in the call{where}. Where are its {nouns} at that moment, and where must they go?"
        ),
        Cause.PARAMETER_ORDER: (
            f"Your function works if it is called as {subject}, but the grader calls {signature}. "
            "Arguments go by position, not by name."
        ),
        Cause.SMALL_N_ONLY: f"It works up to n = {subject}, and does no more for a larger n. It must work for any n.",
        Cause.PRINTS_ONLY: "The code prints, but printing moves nothing. Move with pop and push.",
        Cause.RETURNS_MOVES: f"The grader does not read what {function} returns. Make the moves on the stacks.",
        Cause.GENERATOR_NOT_RUN: (
            f"The call{where} runs nothing, because the function has `yield` or `async` in it. "
            "Such a function runs only when something loops over it or awaits it."
        ),
        Cause.METHOD_NOT_CALLED: f"A method is named{where} but not called. It needs its brackets, as in pop().",
        Cause.REFILLS_SOURCE: f"The stacks arrive with the {nouns} already on them. There is no need to fill them.",
        Cause.TOP_AT_INDEX_ZERO: f"Index 0{where} is the bottom of a stack. The top is at the end.",
        Cause.RESERVED_WORD: f"`{subject}` is a reserved word in Python, so it cannot be a name. Choose another.",
        Cause.PYTHON_2: "This is Python 2. The grader runs Python 3, which has print(...), range, input and !=.",
        Cause.OTHER_NAME: f"There is a function named {subject}. If that is your solution, name it {function}.",
        Cause.METHOD_IN_CLASS: f"{function} is a method of the class {subject}. It must stand outside any class.",
    }
    if cause is Cause.NOT_AVAILABLE and outcome.ending.stop is Stop.NO_MODULE:
        return "Only Python's standard library, less its graphics, and the files in a submitted folder can be imported."
    return hints.get(cause)


def top_level_failure(exercise: Exercise, ending: Ending) -> str:
    why = with_stop(describe_ending(exercise, ending))
    return f"Top-level code was passed over, which in itself costs no marks. {why}"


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
    return (
        f"Two cases in a row ran into a limit, so {counted(count, 'case')} {'was' if count == 1 else 'were'} skipped."
    )


def output_limit(exercise: Exercise) -> str:
    return f"The code printed over {exercise.limits.output_kb:,} kB in one case. That costs no marks."


def wrong_optimum(exercise: Exercise, outcome: Outcome, true_moves: int) -> str:
    case, kind = outcome.case, "budget" if exercise.has_budget else "optimum"
    facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but it can be done in {counted(true_moves, 'move')}"
    if true_moves > case.target_moves:
        facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but the fewest moves are {true_moves:,}"
    if case.hidden:
        facts = f"the {kind} of a hidden case is wrong"
    return f"The exercise is at fault, not the submission: {facts}. Its author should run `grader verify`."
