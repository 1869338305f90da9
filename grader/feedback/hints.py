"""What to say of each cause."""

from grader.common.text import plural
from grader.exercise.model import Exercise
from grader.feedback.causes import Diagnosis
from grader.judging.outcome import Outcome
from grader.model.protocol import Cause, Stop, Way

_ASKED = {
    Way.STACKS: "Make the moves on the stacks, with pop and push.",
    Way.PRINTING: "This exercise asks for them to be printed.",
    Way.RETURNING: "This exercise asks for them to be returned.",
}
_VERDICTS = {
    True: " The moves themselves are right.",
    False: " The moves themselves are not right yet either.",
    None: "",
}


def hint(exercise: Exercise, outcome: Outcome, diagnosis: Diagnosis) -> str | None:
    """Points at the mistake and leaves the mending to the student."""
    cause, subject, line, are_moves_right = diagnosis
    task, noun = exercise.task, exercise.item
    function, signature = outcome.ending.detail if cause is Cause.OTHER_NAME else task.subject, task.call or "the task"
    asked, verdict = _ASKED[task.answer.by], _VERDICTS[are_moves_right]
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
        Cause.PRINTS_ONLY: f"The code prints its moves. {asked}{verdict}",
        Cause.RETURNS_MOVES: f"The code returns its moves. {asked}{verdict}",
        Cause.USES_STACKS: f"The code makes its moves on the stacks. {asked}{verdict}",
        Cause.OTHER_WORDING: f"The lines must be worded as the exercise asks.{verdict}",
        Cause.IGNORES_INPUT: "The program never reads its input, so it does the same for every n.",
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
