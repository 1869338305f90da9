"""Code that never ends: where it is stuck, and which moves it made before it was cut off."""

from grader.core.fuel import allowance
from grader.core.outcome import Outcome, judged
from grader.core.program import Ending
from grader.core.trace import Listener
from grader.core.words import Stop
from grader.exercise.model import Exercise
from grader.feedback.where import CallOnLine
from grader.languages.inspector import Focus, Inspector, Outline, Record, StatementKind, Watch

_LONG_TRACE = 4096


def is_cut_off(ending: Ending) -> bool:
    """Whether the run was stopped from outside, so that it could not say where it was."""
    return ending.has_lost_operations or ending.stop in (Stop.FUEL, Stop.OPERATIONS, Stop.BLOCKED)


def stuck_after(outcome: Outcome) -> int:
    """Code that never stops moving is well into its loop once it has done twice what was needed."""
    made, needed = len(outcome.trace), 2 * outcome.case.target_moves
    never_stops_moving = made > max(_LONG_TRACE, 4 * needed)
    return 2 * needed + 100 if never_stops_moving else made


def may_have_lost_moves(outcome: Outcome) -> bool:
    is_lost = outcome.was_run and outcome.ending.has_lost_operations and not outcome.violation
    return is_lost and stuck_after(outcome) == len(outcome.trace)


def recovered(outcome: Outcome, inspector: Inspector, exercise: Exercise) -> tuple[Outcome, Record | None]:
    """The outcome with all its moves, and the record of where it then stalled. Its ending stays as it was."""
    known = len(outcome.trace)
    watch = Watch(Focus.STALL, known, known + allowance(exercise.limits, outcome.case).batch, stops=True)
    records: list[Record | None] = []

    def run(judge: Listener) -> Ending:
        records.append(inspector.watch(outcome.case, watch, judge))
        return outcome.ending

    whole = judged(outcome.case, run)
    if len(whole.trace) < known:
        return outcome, records[0]
    return whole._replace(program=outcome.program, was_rationed=outcome.was_rationed), records[0]


def in_turning_loop(links: list[CallOnLine], outline: Outline, still_running: frozenset[int]) -> list[CallOnLine]:
    """The chain as far as the outermost loop that is still turning, or else all of it."""
    statement_at = {statement.place: number for number, statement in enumerate(outline.statements)}
    for depth, link in enumerate(links):
        file, line = link.place
        # The line may be a later one of a statement that takes several.
        first_line = next((each for each in range(line, max(line - 20, 0), -1) if (file, each) in statement_at), 0)
        number = statement_at.get(link.place._replace(line=first_line), -1)
        turning = None
        while number >= 0:
            statement = outline.statements[number]
            if statement.kind is StatementKind.LOOP and number in still_running:
                turning = statement
            number = statement.guard
        if turning:
            return [*links[:depth], link._replace(line=turning.place.line)]
    return links
