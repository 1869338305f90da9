"""Turns evidence into findings: one for each distinct problem, the headline first. Pure: it runs nothing."""

from collections.abc import Mapping
from dataclasses import replace

from grader.common.text import counted, printable, shorten
from grader.core.ending import BAD_MOVES, Ending, Miss
from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome
from grader.core.report import CaseStatus, Code, Finding, Frame, Report, Severity, Status
from grader.exercise import description
from grader.exercise.model import Exercise
from grader.feedback import hints, wording
from grader.feedback.investigate import Problem, stuck_after


def explained(
    report: Report,
    exercise: Exercise,
    outcomes: list[Outcome],
    problems: list[Problem],
    passed_over: list[Ending],
    missed: list[Miss],
    all_solved: bool,
) -> Report:
    """`outcomes` are the visible ones, and `all_solved` covers the hidden ones too."""
    found = [_located(_finding(exercise, problem), problem.seen.frames, report.sources) for problem in problems]
    unsolved = sum(not problem.outcome.solved for problem in problems)
    found[unsolved:unsolved] = [_requirement(exercise, miss, report.sources) for miss in missed]
    failed = sum(case.hidden and case.status is CaseStatus.FAILED for case in report.cases)
    if failed and not (missed and all_solved):
        # A long solution is the headline only if every case is solved.
        place = len(found) if all_solved else unsolved
        found.insert(place, Finding(Code.HIDDEN_CASE, Severity.ERROR, wording.hidden_failures(failed)))
    found += _warnings(exercise, outcomes, passed_over, report.sources)
    found.sort(key=lambda finding: finding.severity is Severity.WARNING)
    output = problems[0].seen.output if problems else outcomes[-1].ending.output
    printed = "" if report.status is Status.NOT_RUN else output.tail
    return replace(report, findings=tuple(_with_own_hints(exercise, each) for each in found), printed=printed)


def message(exercise: Exercise, outcome: Outcome) -> str:
    size, move = counted(outcome.case.n, exercise.item), _bad_move(outcome)
    aside = "" if outcome.code in LOAD_FAILURES else f"{size}, move {move:,}" if move else f"n = {outcome.case.n}"
    return wording.with_stop(wording.what_happened(exercise, outcome), aside)


def _bad_move(outcome: Outcome) -> int | None:
    if outcome.violation:
        return outcome.violation.move
    return outcome.moves + 1 if outcome.code is Code.EMPTY_POP or outcome.ending.stop in BAD_MOVES else None


def _finding(exercise: Exercise, problem: Problem) -> Finding:
    outcome, mark, _, diagnosis = problem
    case, code = outcome.case, outcome.code
    assert code is not None
    costless = code is Code.NOT_OPTIMAL and not case.optimal_points
    severity = Severity.WARNING if costless else Severity.ERROR
    finding = Finding(code, severity, message(exercise, outcome), rule=wording.rule(exercise, outcome))
    if code not in LOAD_FAILURES:
        # The calls of code that never stops moving are those of this moment, and so is the replay's.
        is_cut = code in LIMITS and (end := stuck_after(outcome)) < len(outcome.trace)
        position = outcome.judged_through(end - 1).position if is_cut else outcome.position
        finding = replace(finding, n=case.n, move=_bad_move(outcome), actual=exercise.named(position))
    if code in (Code.NO_MOVES, Code.WRONG_FINAL_STATE):
        finding = replace(finding, expected=exercise.named(wording.nearest_goal(outcome)))
    if mark is not None and code not in (Code.UNKNOWN_ITEM, Code.EMPTY_POP):
        before = outcome.judged_through(mark - 1)
        finding = replace(finding, before=exercise.named(before.settled_position))
        if code is Code.NOT_OPTIMAL:
            after = outcome.judged_through(mark)
            text = f"{finding.message} {wording.wasted_move(exercise, after.moves)}"
            finding = replace(finding, message=text, move=after.moves, actual=exercise.named(after.position))
    if outcome.ending.near_miss and outcome.trace and not outcome.solved:
        finding = replace(finding, message=f"{finding.message} {wording.near_miss(outcome.ending)}")
    if not diagnosis:
        return finding
    file, line = diagnosis.place or (None, None)
    hint = hints.hint(exercise, outcome, diagnosis)
    return replace(finding, cause=diagnosis.cause, cause_file=file, cause_line=line, hint=hint)


def _requirement(exercise: Exercise, miss: Miss, files: Mapping[str, str]) -> Finding:
    severity = Severity.ERROR if exercise.requires[miss.requirement] else Severity.WARNING
    rule = description.requirement(exercise, miss.requirement)
    return _located(
        Finding(Code.REQUIREMENT, severity, wording.MISSED[miss.requirement], rule=rule), miss.frames, files
    )


def _located(finding: Finding, frames: tuple[Frame, ...], files: Mapping[str, str]) -> Finding:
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


def _warnings(
    exercise: Exercise, outcomes: list[Outcome], passed_over: list[Ending], files: Mapping[str, str]
) -> list[Finding]:
    # A failed statement that the function depends on is an error, and has been reported as one.
    costly = {(each.ending.stop, each.ending.detail) for each in outcomes if each.ending.needed}
    found = []
    for ending in sorted(passed_over, key=lambda each: (each.frames[-1].file, each.frames[-1].line)):
        if ending.is_of_a_print:
            warning = Finding(Code.PRINT_FAILED, Severity.WARNING, wording.failed_print(exercise, ending))
            found.append(_located(warning, ending.frames, files))
        elif (ending.stop, ending.detail) not in costly:
            text = wording.top_level_failure(exercise, ending)
            warning = Finding(Code.TOP_LEVEL_CODE, Severity.WARNING, text, hint=wording.TOP_LEVEL_HINT)
            found.append(_located(warning, ending.frames, files))
    for outcome in outcomes:
        if outcome.ending.output.written > exercise.limits.output_kb * 1000:
            found.append(Finding(Code.OUTPUT_LIMIT, Severity.WARNING, wording.output_limit(exercise), outcome.case.n))
            break
    return found
