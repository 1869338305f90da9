"""What to say of each cause. A hint asks a question about the line, and never gives the edit."""

from grader.common.text import plural
from grader.core.outcome import Outcome
from grader.core.words import Cause, Stop, Way
from grader.exercise.model import Exercise
from grader.feedback import wording
from grader.feedback.diagnosis import Diagnosis
from grader.feedback.idle import Blocker, MoveLine

_ASKED = {
    Way.STACKS: "How could it make them on the stacks, with pop and push?",
    Way.PRINTING: "How could it print them instead?",
    Way.RETURNING: "How could it return them instead?",
}
_VERDICTS = {True: "The moves themselves are right. ", False: "The moves themselves are not right yet. ", None: ""}
_BLOCKERS = {
    Blocker.CONDITION: "line {} never let it",
    Blocker.LEAVES: "line {} always left before it",
    Blocker.NOT_CALLED: "nothing called the function on line {}",
    Blocker.STOPS: "the code never got past line {}",
}
_UNSET_VARIABLE = (
    "A variable{on_line} is used before it is given a value. It may then hold anything, even if on your computer that "
    "happens to be 0. Which line should give it its first value?"
)
_HINTS = {
    Cause.SWAPPED_DESTINATION: (
        "The {nouns} end on {subject}, as if that were the destination. The grader calls {call}. "
        "Which stack does your code take for the destination{on_line}?"
    ),
    Cause.PARITY: (
        "It works when n is {subject}, and otherwise builds the tower on the wrong stack. "
        "What should depend on whether n is odd or even?"
    ),
    Cause.MISSING_BASE_CASE: "n went below zero and kept falling. What should stop the recursion before {line}?",
    Cause.BASE_CASE_NOT_REACHED: "n went below zero and kept falling. Why did your base case not stop the recursion?",
    Cause.N_NEVER_SHRINKS: "n never gets smaller from one call to the next. How large a problem should {line} hand on?",
    Cause.BASE_CASE_SKIPS_DISK: "When the base case{on_line} stops the recursion, is there still a {noun} to move?",
    Cause.WRONG_STACKS_IN_CALL: (
        "Look at the stacks in the call{on_line}. Where are its {nouns} at that moment, and where must they go?"
    ),
    Cause.WRONG_STACK: "Look at the stacks{on_line}. Which holds the {noun} at that moment, and which should get it?",
    Cause.WRONG_VARIABLE: "What does each variable{on_line} hold at that moment, and which does the line need?",
    Cause.UNSET_NAME: "A name{on_line} has no value yet. Is it spelt as elsewhere, and which line should give it one?",
    Cause.WRONG_NUMBER: "Work out the numbers{on_line} by hand for a small n. Are they what you need?",
    Cause.WRONG_CONDITION: "When is the condition{on_line} true, and when should it be?",
    Cause.WRONG_OPERATION: "What does each operation{on_line} do to its stack or list, and what should it do?",
    Cause.MISSING_STEP: "Follow your code by hand for a small n. What has to happen just before or after {line}?",
    Cause.EXTRA_STEP: "What does {line} do to the puzzle, and why is it there?",
    Cause.STEP_ORDER: "What must already have happened when {line} runs, and what must not have?",
    Cause.INDENTATION: "When does {line} run, and how often should it?",
    Cause.RESULT_UNUSED: "What becomes of the result of the call{on_line}?",
    Cause.MOVE_NEVER_RUNS: "What would have to be different for it to run?",
    Cause.OWN_STACKS: (
        "{Line} has a stack of your own, or a copy. The grader sees only the stacks that it passes in. "
        "Which ones does your code use?"
    ),
    Cause.PARAMETER_ORDER: (
        "The grader calls {call}, and arguments go by position, not by name. What does each parameter{on_line} get?"
    ),
    Cause.EXTRA_PARAMETER: "The function{on_line} has more parameters than it is given. Which can it do without?",
    Cause.MISSING_PARAMETER: "The function{on_line} has fewer parameters than it is given. Which is left over?",
    Cause.SMALL_N_ONLY: "It works up to n = {subject}, and does no more for a larger n. What would work for any n?",
    Cause.PRINTS_ONLY: "The code prints its moves. {verdict}{asked}",
    Cause.RETURNS_MOVES: "The code returns its moves. {verdict}{asked}",
    Cause.USES_STACKS: "The code makes its moves on the stacks. {verdict}{asked}",
    Cause.OTHER_WORDING: "{verdict}How does your line differ from the example?",
    Cause.IGNORES_INPUT: "The program never reads its input. Is there a line that reads n, and does it run?",
    Cause.GENERATOR_NOT_RUN: (
        "A function with `yield` or `async` in it runs only when something loops over it or awaits it. "
        "What would make the one{on_line} run?"
    ),
    Cause.METHOD_NOT_CALLED: "A method is named{on_line}. Is it also called?",
    Cause.REFILLS_SOURCE: "The stacks arrive with the {nouns} already on them. What does {line} add?",
    Cause.TOP_AT_INDEX_ZERO: "Which end of a stack is index 0{on_line}, and which end is the top?",
    Cause.RESERVED_WORD: "`{subject}` is a reserved word in Python, and cannot be a name. What else could you call it?",
    Cause.PYTHON_2: "This is Python 2, and the grader runs Python 3. How is {line} written there?",
    Cause.OTHER_NAME: "There is a {subject}{on_line}. Is that your solution under another name?",
    Cause.METHOD_IN_CLASS: "It is a method of the class {subject}. Could it stand outside any class?",
    Cause.TRANSCRIPT: "Where is the file that holds just the code, without prompts or output?",
    Cause.MARKDOWN: "Is {line} Python, or did it come with the code when you copied it?",
    Cause.PASSED_BY_VALUE: (
        "The function{on_line} takes a stack by value, so its moves are made on a copy, which is gone when it returns. "
        "How can a parameter stand for the caller's own stack?"
    ),
    Cause.TOP_WITHOUT_POP: "{Line} looks at the top {noun}, which leaves it where it is. What takes it off?",
    Cause.DEMO_CHANGES_STATE: (
        "{Line} runs before the grader's call, and changes something that your function then uses. "
        "What should be set back, or does that line need to run at all?"
    ),
    Cause.MISSING_RETURN: "What should {subject} give back when it comes to {line}?",
    Cause.WRONG_FORMAT: "What does each % in the format{on_line} expect, and what is it given?",
    Cause.ODD_CHARACTER: "It may be invisible, or look like another. Was {line} pasted, and can you type it again?",
}


def hint(exercise: Exercise, outcome: Outcome, diagnosis: Diagnosis, names_file: bool) -> str | None:
    if diagnosis.cause is Cause.NOT_UTF_8:
        return wording.not_utf_8(diagnosis.subject, exercise.encoding)
    if outcome.ending.stop is Stop.NO_MODULE:
        return "Only Python's standard library, less its graphics, and the files in a submitted folder can be imported."
    if diagnosis.cause not in _HINTS:
        return None
    place, task = diagnosis.place, exercise.task
    line = "that line"
    if place:
        line = f"line {place.line} of {place.file}" if names_file else f"line {place.line}"
    is_unset_variable = diagnosis.cause is Cause.UNSET_NAME and task.language.is_compiled
    question = (_UNSET_VARIABLE if is_unset_variable else _HINTS[diagnosis.cause]).format(
        noun=exercise.item,
        nouns=plural(exercise.item),
        subject=diagnosis.subject,
        call=task.call or "your code",
        line=line,
        Line=line[0].upper() + line[1:],
        on_line=f" on {line}" if place else "",
        asked=_ASKED[task.answer.by],
        verdict=_VERDICTS[diagnosis.are_moves_right],
    )
    idle = _never_ran(exercise, diagnosis.idle) if diagnosis.idle else ""
    others = "" if diagnosis.is_alone else "There may be more than one mistake. "
    return idle + others + question


def _never_ran(exercise: Exercise, move: MoveLine) -> str:
    why = _BLOCKERS[move.blocker or Blocker.STOPS].format(move.blockers_line)
    return f"Line {move.place.line}, which moves a {exercise.item}, never ran: {why}. "
