"""Chooses the failures to speak of, and runs each again under a watcher to see where it happened."""

from typing import NamedTuple

from grader.core.outcome import Outcome
from grader.core.program import BAD_MOVES, Output
from grader.core.report import Frame
from grader.core.words import Cause, Code, Stop
from grader.exercise.model import Exercise
from grader.feedback import recursion, signature, stuck, waste, where
from grader.feedback.diagnosis import Diagnosis
from grader.languages.inspector import Clue, Focus, Inspector, Record, Watch

_MOST_PROBLEMS = 6
_ABSENT = (Stop.NO_MODULE, Stop.NO_INPUT, Stop.NO_FILE, Stop.NO_SYSTEM)


class Problem(NamedTuple):
    outcome: Outcome
    mark: int | None
    """The place in the trace of the first bad or wasted move."""
    frames: tuple[Frame, ...]
    output: Output
    """As it was at that moment."""
    clue: Clue | None = None
    warnings: tuple[Clue, ...] = ()
    needed: str = ""
    sentence: str = ""
    """What happened, if the usual words would not do."""
    diagnosis: Diagnosis | None = None


def distinct(outcomes: list[Outcome]) -> list[Problem]:
    """What the marked runs alone show, the headline first. Of the cases that share a problem, the smallest speaks."""
    found: dict[tuple[object, ...], Outcome] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.solved):
        if outcome.code:
            found.setdefault((outcome.code, outcome.code is Code.EXCEPTION and outcome.ending.place), outcome)
    return [problem_of(outcome) for outcome in list(found.values())[:_MOST_PROBLEMS]]


def problem_of(outcome: Outcome, *, seeks_waste: bool = True) -> Problem:
    mark = outcome.violation.operation if outcome.violation else None
    if outcome.code is Code.NOT_OPTIMAL and seeks_waste:
        mark = waste.first_wasted(outcome)
    place = outcome.ending.place if is_told_by_ending(outcome) else None
    return Problem(outcome, mark, (Frame(*place, ""),) if place else (), outcome.ending.output)


def is_told_by_ending(outcome: Outcome) -> bool:
    """Whether what is wrong is how the run ended, and not something that the judge found before."""
    return outcome.code is not None and outcome.ending.code is outcome.code


def observed(
    exercise: Exercise, inspector: Inspector, problem: Problem, stall: Record | None, is_headline: bool
) -> Problem:
    """Lines are too dear to record on every run. `stall` is a record that there already is of this case."""
    outcome = problem.outcome
    if outcome.ending.stop is Stop.SEVERAL_FILES:
        return problem._replace(clue=Clue(Cause.TWO_DEFINITIONS))
    if outcome.code in (Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE):
        return _with_mismatch(exercise, inspector, problem)
    if not (watch := _watch_for(problem, is_headline)):
        return problem
    record = stall if stall and watch.focus is Focus.STALL else inspector.watch(outcome.case, watch)
    if not record:
        return problem
    problem = problem._replace(clue=record.clue, warnings=record.warnings, needed=record.needed)
    if outcome.ending.stop in _ABSENT and is_told_by_ending(outcome):
        problem = problem._replace(clue=Clue(Cause.NOT_AVAILABLE))
    if outcome.code is Code.SYNTAX_ERROR or not (links := where.chain(record, record.last)):
        return problem
    problem = problem._replace(output=record.ending.output)
    if outcome.code is Code.RECURSION_LIMIT:
        frames, cause = recursion.endless(links, inspector.outline())
        return problem._replace(frames=frames, clue=problem.clue or (Clue(cause) if cause else None))
    if watch.focus is Focus.STALL:
        links = stuck.in_turning_loop(links, inspector.outline(), record.ran)
    return problem._replace(frames=where.folded(links))


def _watch_for(problem: Problem, is_headline: bool) -> Watch | None:
    outcome, mark = problem.outcome, problem.mark
    if is_told_by_ending(outcome) and stuck.is_cut_off(outcome.ending):
        first = stuck.stuck_after(outcome)
        return Watch(Focus.STALL, first, first, stops=True, is_for_cause=is_headline) if outcome.was_run else None
    if mark is not None and not is_told_by_ending(outcome):
        return Watch(Focus.STEPS, mark, mark + 1, stops=True, is_for_cause=is_headline)
    if outcome.ending.stop in BAD_MOVES and is_told_by_ending(outcome):
        bad_move = len(outcome.trace)
        return Watch(Focus.STEPS, bad_move, bad_move + 1, is_for_cause=is_headline)
    # A run that returned has no line to show, but may hold a clue.
    return Watch(Focus.STEPS, is_for_cause=is_headline) if is_told_by_ending(outcome) or is_headline else None


def _with_mismatch(exercise: Exercise, inspector: Inspector, problem: Problem) -> Problem:
    outcome = problem.outcome
    ending, clue, sentence = signature.mismatch(outcome.ending, inspector.outline(), exercise.task)
    return problem_of(outcome._replace(ending=ending, code=ending.code))._replace(clue=clue, sentence=sentence)
