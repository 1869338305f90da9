"""Turns evidence into findings: one for each distinct problem, the headline first. Pure: it runs nothing."""

from collections.abc import Mapping
from dataclasses import replace

from grader.common.text import counted, printable, shorten
from grader.core.outcome import LIMITS, LOAD_FAILURES, Outcome
from grader.core.program import BAD_MOVES, Ending, Place
from grader.core.report import CaseStatus, Finding, Frame, Report, Severity
from grader.core.words import Cause, Code, Requirement, Stop
from grader.exercise import description
from grader.exercise.model import Exercise
from grader.feedback import hints, wording
from grader.feedback.problems import Problem
from grader.feedback.stuck import stuck_after


def findings(
    report: Report,
    exercise: Exercise,
    outcomes: list[Outcome],
    problems: list[Problem],
    missed: Mapping[Requirement, Place | None],
    all_solved: bool,
) -> tuple[Finding, ...]:
    """`outcomes` are the visible ones, and `all_solved` covers the hidden ones too."""
    files = report.sources
    found = [_located(_finding(exercise, problem, files), problem.frames, files) for problem in problems]
    unsolved = sum(not problem.outcome.solved for problem in problems)
    found[unsolved:unsolved] = [_requirement(exercise, name, place, files) for name, place in missed.items()]
    failed = sum(case.hidden and case.status is CaseStatus.FAILED for case in report.cases)
    if failed and not (missed and all_solved):
        # A long solution is the headline only if every case is solved.
        place = len(found) if all_solved else unsolved
        found.insert(place, Finding(Code.HIDDEN_CASE, Severity.ERROR, wording.hidden_failures(failed)))
    found += _skipped_statements(exercise, outcomes, files)
    found += _too_much_output(exercise, outcomes)
    found.sort(key=lambda finding: finding.severity is Severity.WARNING)
    return tuple(_with_own_hints(exercise, finding) for finding in found)


def message(exercise: Exercise, problem: Problem) -> str:
    outcome = problem.outcome
    if problem.clue and problem.clue.detail:
        outcome = outcome._replace(ending=outcome.ending._replace(detail=problem.clue.detail))
    if problem.diagnosis and problem.diagnosis.cause is Cause.MISSING_RETURN:
        problem = problem._replace(sentence=wording.missing_return(problem.diagnosis.subject, outcome))
    if outcome.code in LOAD_FAILURES:
        aside = ""
    elif move := _bad_move(outcome):
        aside = f"{counted(outcome.case.n, exercise.item)}, move {move:,}"
    else:
        aside = f"n = {outcome.case.n}"
    return wording.with_stop(problem.sentence or wording.what_happened(exercise, outcome), aside)


def _bad_move(outcome: Outcome) -> int | None:
    if outcome.violation:
        return outcome.violation.move
    return outcome.moves + 1 if outcome.code is Code.EMPTY_POP or outcome.ending.stop in BAD_MOVES else None


def _finding(exercise: Exercise, problem: Problem, files: Mapping[str, str]) -> Finding:
    outcome, code = problem.outcome, problem.outcome.code
    assert code is not None
    is_costless = code is Code.NOT_OPTIMAL and not outcome.case.optimal_points
    severity = Severity.WARNING if is_costless else Severity.ERROR
    finding = Finding(code, severity, message(exercise, problem), rule=wording.rule(exercise, outcome, problem.needed))
    if code not in LOAD_FAILURES:
        finding = _with_stacks(exercise, problem, finding)
    output = outcome.ending.output
    if output.near_miss and outcome.trace and not outcome.solved:
        finding = replace(finding, message=f"{finding.message} {wording.near_miss(output.near_miss)}")
    is_cut_short = outcome.moves < outcome.case.target_moves or (outcome.case.wants_total and not outcome.ending.total)
    if output.has_input_run_out and outcome.finished and not outcome.solved and is_cut_short:
        finding = replace(finding, message=f"{finding.message} {wording.INPUT_RAN_OUT}")
    if not (diagnosis := problem.diagnosis):
        return finding
    file, line = diagnosis.place or (None, None)
    hint = hints.hint(exercise, outcome, diagnosis, names_file=len(files) > 1)
    return replace(finding, cause=diagnosis.cause, cause_file=file, cause_line=line, hint=hint)


def _with_stacks(exercise: Exercise, problem: Problem, finding: Finding) -> Finding:
    outcome, mark, code = problem.outcome, problem.mark, finding.code
    position = outcome.position
    # The calls of code that never stops moving are those of this moment, and so is the replay's.
    if code in LIMITS and (end := stuck_after(outcome)) < len(outcome.trace):
        position = outcome.judged_through(end - 1).position
    finding = replace(finding, n=outcome.case.n, move=_bad_move(outcome), actual=exercise.named(position))
    if code in (Code.NO_MOVES, Code.WRONG_FINAL_STATE):
        return replace(finding, expected=exercise.named(wording.nearest_goal(outcome)))
    if mark is None or code in (Code.UNKNOWN_ITEM, Code.EMPTY_POP):
        return finding
    finding = replace(finding, before=exercise.named(outcome.judged_through(mark - 1).settled_position))
    if code is not Code.NOT_OPTIMAL:
        return finding
    after = outcome.judged_through(mark)
    text = f"{finding.message} {wording.wasted_move(exercise, after.moves)}"
    return replace(finding, message=text, move=after.moves, actual=exercise.named(after.position))


def _requirement(exercise: Exercise, name: Requirement, place: Place | None, files: Mapping[str, str]) -> Finding:
    severity = Severity.ERROR if exercise.requires[name] else Severity.WARNING
    finding = Finding(Code.REQUIREMENT, severity, wording.MISSED[name], rule=description.requirement(exercise, name))
    return _located(finding, (Frame(*place, ""),) if place else (), files)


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


def _skipped_statements(exercise: Exercise, outcomes: list[Outcome], files: Mapping[str, str]) -> list[Finding]:
    skipped: dict[Place, Ending] = {}
    for outcome in outcomes:
        skipped |= {each.place: each for each in outcome.ending.skipped if each.place}
    # A failed statement that the function depends on is an error, and has been reported as one.
    costly = {(each.ending.stop, each.ending.detail) for each in outcomes if each.ending.detail}
    found = []
    for place, ending in sorted(skipped.items()):
        if (ending.stop, ending.detail) not in costly:
            if ending.stop is Stop.DOES_NOT_COMPILE:
                code, (text, hint) = Code.DOES_NOT_COMPILE, wording.does_not_compile(ending)
            else:
                code, (text, hint) = Code.TOP_LEVEL_CODE, wording.skipped_statement(exercise, ending)
            warning = Finding(code, Severity.WARNING, text, hint=hint)
            found.append(_located(warning, (Frame(*place, ""),), files))
    return found


def _too_much_output(exercise: Exercise, outcomes: list[Outcome]) -> list[Finding]:
    for outcome in outcomes:
        if outcome.ending.output.written > exercise.limits.output_bytes:
            return [Finding(Code.OUTPUT_LIMIT, Severity.WARNING, wording.output_limit(exercise), outcome.case.n)]
    return []
