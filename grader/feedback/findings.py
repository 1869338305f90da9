"""Turns outcomes into findings: one for each distinct problem, the headline first."""

from dataclasses import replace
from typing import NamedTuple

from grader.exercise.model import Exercise
from grader.feedback import causes, waste, wording
from grader.report import Code, Finding, Frame, Severity
from grader.runner import LOAD_FAILURES, Outcome
from grader.sandbox.messages import Observation
from grader.sandbox.session import Session
from grader.text import counted, printable, shorten

_MOST_FINDINGS = 6
_HAS_NO_LINE_YET = (Code.STEP_LIMIT, Code.RECURSION_LIMIT, Code.TIME_LIMIT, Code.ABORTED, Code.MEMORY_LIMIT)


class Explanation(NamedTuple):
    outcome: Outcome
    finding: Finding
    printed: str
    """The end of the output, up to the trouble."""
    mark: int | None
    """What `marked_operation` gave, which can take a search to find."""


def explain(session: Session, outcomes: list[Outcome]) -> list[Explanation]:
    """Of the cases that share a problem, the smallest speaks for all."""
    distinct: dict[tuple[object, ...], Outcome] = {}
    for outcome in sorted(outcomes, key=lambda outcome: outcome.solved):
        if outcome.code:
            place = [frame.line for frame in outcome.ending.frames[-1:]] if outcome.code is Code.EXCEPTION else []
            distinct.setdefault((outcome.code, *place), outcome)
    explanations = [_explain(session, outcome) for outcome in list(distinct.values())[:_MOST_FINDINGS]]
    if explanations and (diagnosis := causes.diagnose(session, explanations[0].outcome, outcomes)):
        finding = replace(
            explanations[0].finding, cause=diagnosis.cause, hint=wording.hint(session.exercise, *diagnosis)
        )
        explanations[0] = explanations[0]._replace(finding=finding)
    return [each._replace(finding=_with_own_hints(session.exercise, each.finding)) for each in explanations]


def marked_operation(exercise: Exercise, outcome: Outcome) -> int | None:
    """The place in the trace of the first bad or wasted move."""
    if outcome.code is Code.NOT_OPTIMAL:
        return waste.first_wasted(outcome, exercise.has_budget)
    return outcome.violation.operation if outcome.violation else None


def message(exercise: Exercise, outcome: Outcome) -> str:
    size, move = counted(outcome.case.n, exercise.item), _bad_move(outcome)
    aside = "" if outcome.code in LOAD_FAILURES else f"{size}, move {move:,}" if move else f"n = {outcome.case.n}"
    return wording.with_stop(wording.what_happened(exercise, outcome), aside)


def _bad_move(outcome: Outcome) -> int | None:
    if outcome.violation:
        return outcome.violation.move
    return outcome.moves + 1 if outcome.code is Code.EMPTY_POP else None


def _explain(session: Session, outcome: Outcome) -> Explanation:
    exercise, case, code = session.exercise, outcome.case, outcome.code
    assert code is not None
    mark = marked_operation(exercise, outcome)
    seen = _observe(session, outcome, mark)
    costless = code is Code.NOT_OPTIMAL and not case.optimal_points
    severity = Severity.WARNING if costless else Severity.ERROR
    finding = Finding(code, severity, message(exercise, outcome), rule=wording.rule(exercise, outcome))
    if code not in LOAD_FAILURES:
        finding = replace(finding, n=case.n, move=_bad_move(outcome), actual=exercise.named(outcome.position))
    if code in (Code.NO_MOVES, Code.WRONG_FINAL_STATE):
        finding = replace(finding, expected=exercise.named(case.puzzle.goal))
    if mark is not None and code not in (Code.UNKNOWN_ITEM, Code.EMPTY_POP):
        before = waste.judged_through(outcome, mark - 1)
        finding = replace(finding, before=exercise.named(before.settled_position))
        if code is Code.NOT_OPTIMAL:
            after = waste.judged_through(outcome, mark)
            text = f"{finding.message} {wording.wasted_move(exercise, after.moves)}"
            finding = replace(finding, message=text, move=after.moves, actual=exercise.named(after.position))
    return Explanation(outcome, _located(finding, seen.frames, session.files), seen.output.tail, mark)


def _observe(session: Session, outcome: Outcome, mark: int | None) -> Observation:
    """Lines are too dear to record on every run, so a case that needs one is run again."""
    ending = outcome.ending
    if mark is not None and not (ending.code is outcome.code and ending.frames):
        return session.watch_steps(outcome.case, mark, mark + 1, then_stop=True)
    if outcome.code in _HAS_NO_LINE_YET and not ending.frames and ending.subject != "clock":
        # Code that never stops moving is well into its loop once it has done twice what was needed.
        made = len(outcome.trace)
        return session.watch_spin(outcome.case, made if made < 4096 else min(made, 4 * outcome.case.target_moves + 100))
    return Observation(ending.frames, ending.output)


def _located(finding: Finding, frames: tuple[Frame, ...], files: dict[str, str]) -> Finding:
    if not frames:
        return finding
    file, line = frames[-1].file, frames[-1].line
    lines = files[file].split("\n")
    source = printable(shorten(lines[line - 1].strip().expandtabs(4), 200)) if line <= len(lines) else None
    calls = tuple(frame for frame in frames if frame.call)
    return replace(finding, file=file, line=min(line, len(lines)), source=source, calls=calls)


def _with_own_hints(exercise: Exercise, finding: Finding) -> Finding:
    own = [exercise.hints.get(key) for key in (finding.cause, finding.code) if key]
    return replace(finding, hint=" ".join(filter(None, [finding.hint, *own])) or None)


def hidden_failures(exercise: Exercise, count: int) -> Finding:
    return _with_own_hints(exercise, Finding(Code.HIDDEN_CASE, Severity.ERROR, wording.hidden_failures(count)))


def warnings(session: Session, outcomes: list[Outcome]) -> list[Finding]:
    exercise = session.exercise
    # A failed statement that the function depends on is an error, and has been reported as one.
    costly = {(each.ending.code, each.ending.detail) for each in outcomes if each.ending.needed}
    found = []
    for _, ending in sorted(session.warnings.items(), key=lambda entry: (entry[0].file, entry[0].line)):
        if (ending.code, ending.detail) not in costly:
            text = wording.top_level_failure(exercise, ending)
            warning = Finding(Code.TOP_LEVEL_CODE, Severity.WARNING, text, hint=wording.TOP_LEVEL_HINT)
            found.append(_located(warning, ending.frames, session.files))
    for outcome in outcomes:
        if outcome.ending.output.written > exercise.limits.output_kb * 1000:
            found.append(Finding(Code.OUTPUT_LIMIT, Severity.WARNING, wording.output_limit(exercise), outcome.case.n))
            break
    return [_with_own_hints(exercise, finding) for finding in found]
