"""Tells when the exercise is to blame for a failure. Then there is no score, and never a zero."""

from collections.abc import Callable, Iterator, Sequence

from grader.common.text import counted
from grader.core import shortest
from grader.core.grade import run_cases
from grader.core.outcome import LOAD_FAILURES, Outcome
from grader.core.program import Program
from grader.core.puzzle import Case
from grader.core.words import Code, Stop
from grader.exercise.model import Exercise
from grader.submission.reading import read_submission
from grader.submission.tree import is_ignored

_MOST_EXAMPLES = 5
_IN_DOUBT = (
    "The submission may be to blame instead. To tell, the exercise needs a solution in examples/passed/, "
    "or its author can check what it is given with `assert`."
)

ProgramsOf = Callable[[dict[str, str]], Sequence[Program]]


def exercise_fault(exercise: Exercise, outcomes: Sequence[Outcome], programs_of: ProgramsOf) -> str | None:
    """What is wrong with the exercise, if these outcomes show anything. `programs_of` makes an example ready to run."""
    for outcome in outcomes:
        if outcome.ending.stop is Stop.COURSE_FAULT and not outcome.violation:
            return _course_fault(outcome)
        if fewest := _other_optimum(outcome):
            return _wrong_optimum(outcome.case, fewest)
    suspects = [outcome for outcome in outcomes if _may_be_the_courses(exercise, outcome)]
    if not suspects:
        return None

    # A file that works for a passing example works. It may fail at only some sizes, so each case is tried.
    rubric = exercise.rubric._replace(cases=tuple(outcome.case for outcome in suspects))
    failure = None
    for files in passing_examples(exercise):
        examples = list(run_cases(programs_of(files), rubric))
        if all(example.solved for example in examples):
            return None
        for suspect, example in zip(suspects, examples, strict=True):
            if example.code is suspect.code:
                failure = failure or example
    if failure:
        return _course_fault(failure, "It fails in this way for the exercise's own passing example.")

    for outcome in suspects:
        error = outcome.ending.course_error
        if error and not (error.is_plainly_the_students or exercise.is_proved):
            return _course_fault(outcome, _IN_DOUBT)
    return None


def passing_examples(exercise: Exercise) -> Iterator[dict[str, str]]:
    """The files of the first few of the exercise's own examples that should pass, and are in its language."""
    folder = exercise.examples / "passed"
    paths = sorted(folder.iterdir()) if folder.is_dir() else []
    language = exercise.task.language
    usable = [path for path in paths if not is_ignored(path.name) and (path.is_dir() or language.is_code(path.name))]
    for path in usable[:_MOST_EXAMPLES]:
        if files := read_submission(path.resolve(), exercise).files:
            yield files


def _may_be_the_courses(exercise: Exercise, outcome: Outcome) -> bool:
    if outcome.solved or outcome.is_skipped or not exercise.task.course_files:
        return False
    if exercise.task.driver:  # It may itself call the wrong thing.
        return outcome.code is not Code.SYNTAX_ERROR
    return outcome.code not in LOAD_FAILURES or bool(outcome.ending.course_error)


def _course_fault(outcome: Outcome, advice: str = "") -> str:
    ending, n = outcome.ending, outcome.case.n
    if outcome.case.hidden:
        why = "in a hidden case, which its author must unhide to see more"  # Even a line could be a message.
    elif ending.course_error and ending.course_error.place:
        file, line = ending.course_error.place
        why = f"{file}, line {line}: {ending.detail.rstrip('.') or ending.code} (n = {n})"
    elif ending.stop is Stop.COURSE_FAULT:
        why = f"{ending.subject}: {ending.detail.rstrip('.')} (n = {n})"
    elif ending.stop is Stop.FAULT:
        why = f"it {ending.detail} (n = {n})"
    elif ending.stop is Stop.EXCEPTION:
        why = f"{ending.detail.rstrip('.')} (n = {n})"
    else:
        why = f"the result is {outcome.code} (n = {n})"
    verb = "may have failed" if advice is _IN_DOUBT else "failed"
    return f"The exercise's own code {verb}, so there is no score: {why}. {advice}".rstrip()


def _other_optimum(outcome: Outcome) -> int | None:
    """The fewest moves, if a solution beat the stated optimum, or missed one that nothing can reach."""
    if outcome.solved and outcome.code is Code.EXERCISE_ERROR:
        return outcome.moves
    fewest = shortest.fewest_moves(outcome.case.puzzle) if outcome.code is Code.NOT_OPTIMAL else None
    return fewest if fewest and fewest > outcome.case.target_moves else None


def _wrong_optimum(case: Case, fewest: int) -> str:
    kind = "budget" if case.has_budget else "optimum"
    if case.hidden:
        facts = f"the {kind} of a hidden case is wrong"
    elif fewest > case.target_moves:
        facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but the fewest moves are {fewest:,}"
    else:
        facts = f"its {kind} for n = {case.n} is {case.target_moves:,}, but it can be done in {counted(fewest, 'move')}"
    return f"The exercise is at fault, not the submission: {facts}. Its author should run `grader verify`."
