"""Adds findings and replays to a report whose score is settled."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from grader.core import score
from grader.core.outcome import Outcome
from grader.core.program import Place
from grader.core.report import CaseStatus, Report, Status
from grader.core.words import Cause, Requirement, Stop
from grader.exercise.model import Exercise
from grader.feedback import explain, problems, replays, stuck, wording
from grader.feedback.diagnosis import Diagnosis
from grader.feedback.problems import Problem
from grader.languages.inspector import Inspector, Record


class Adviser:
    """`report` is kept up to date, so that whatever was found before any trouble still stands."""

    def __init__(
        self,
        exercise: Exercise,
        report: Report,
        outcomes: list[Outcome],
        missed: dict[Requirement, Place | None],
        inspector_of: Callable[[Outcome], Inspector],
        misread: Sequence[str],
    ) -> None:
        """`misread` are the files in which some bytes could not be read as text."""
        self._misread = [name for name in misread if name in report.sources]
        self.report = report
        self.outcomes = list(outcomes)
        self._exercise = exercise
        self._missed = missed
        self._inspector_of = inspector_of
        self._stalls: dict[int, Record] = {}
        """By the case's place."""

    def advise(self, replay_steps: int) -> None:
        found = problems.distinct(self._shown())
        try:
            if found:
                self._recover_lost_moves()
                found = problems.distinct(self._shown())
                for place, problem in enumerate(found):
                    found[place] = self._observed(problem, is_headline=place == 0)
                found[0] = self._diagnosed(found[0])
        finally:
            self._explain(found)
        if replay_steps and self.report.status is not Status.NOT_RUN:
            shown = {place: outcome for place, outcome in enumerate(self.outcomes) if _is_shown(outcome)}
            recorder = replays.Replayer(self._exercise, self._inspector_of, self._observed, replay_steps)
            self.report = replace(self.report, replays=recorder.record(shown, found))

    def _shown(self) -> list[Outcome]:
        return list(filter(_is_shown, self.outcomes))

    def _recover_lost_moves(self) -> None:
        """A case that was cut off earns nothing, whatever its last moves were. But they may show a broken rule."""
        has_found_violation = False
        for place, outcome in enumerate(self.outcomes):
            is_worth_a_run = not outcome.is_skipped or has_found_violation
            if is_worth_a_run and not outcome.case.hidden and stuck.may_have_lost_moves(outcome):
                self.outcomes[place], record = stuck.recovered(outcome, self._inspector_of(outcome), self._exercise)
                has_found_violation |= bool(self.outcomes[place].violation)
                if record:
                    self._stalls[place] = record
                self._renew_case(place)

    def _renew_case(self, place: int) -> None:
        cases = list(self.report.cases)
        cases[place] = score.case_reports(self._exercise.rubric, self.outcomes[place : place + 1], self._missed)[0]
        assert cases[place].score == self.report.cases[place].score == 0
        self.report = replace(self.report, cases=tuple(cases))

    def _observed(self, problem: Problem, is_headline: bool = False) -> Problem:
        outcome = problem.outcome
        stall = next((record for place, record in self._stalls.items() if self.outcomes[place] is outcome), None)
        return problems.observed(self._exercise, self._inspector_of(outcome), problem, stall, is_headline)

    def _diagnosed(self, headline: Problem) -> Problem:
        if self._misread and headline.outcome.ending.stop is not Stop.SEVERAL_FILES:
            return headline._replace(diagnosis=self._not_utf_8())
        from grader.feedback.causes import Diagnostician  # Code that passes needs none of that.

        inspector = self._inspector_of(headline.outcome)
        diagnostician = Diagnostician(inspector, self._exercise, headline, self._shown())
        return headline._replace(diagnosis=diagnostician.diagnosis())

    def _not_utf_8(self) -> Diagnosis:
        """Any other cause might be false, since what ran is not what the student sees."""
        file = self._misread[0]
        line = self.report.sources[file].partition("\N{REPLACEMENT CHARACTER}")[0].count("\n") + 1
        return Diagnosis(Cause.NOT_UTF_8, Place(file, line), file)

    def _explain(self, found: list[Problem]) -> None:
        report = self.report
        all_solved = all(outcome.solved for outcome in self.outcomes)
        findings = explain.findings(report, self._exercise, self._shown(), found, self._missed, all_solved)
        if report.status is Status.NOT_RUN:
            self.report = replace(report, findings=findings)
            return
        skipped = sum(case.status is CaseStatus.SKIPPED for case in report.cases)
        notes = (wording.skipped_note(skipped), *report.notes) if skipped else report.notes
        printed = found[0].output.tail if found else report.printed
        self.report = replace(report, findings=findings, notes=notes, printed=printed)


def _is_shown(outcome: Outcome) -> bool:
    return not (outcome.case.hidden or outcome.is_skipped)
