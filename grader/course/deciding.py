"""Decides what one student's work has earned, or that this is in doubt.

Where it is not clear which attempt or which file is the answer, each is graded. A doubt that would not change the
score is no doubt.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader.common.text import listed
from grader.core.report import Report
from grader.core.words import Cause, Code, Word
from grader.course.download import typed
from grader.course.work import Version, Work
from grader.exercise.model import Exercise
from grader.submission.model import Submission

_MOST_RIVALS = 8
_NOT_THE_ANSWER = (Code.MISSING_FUNCTION, Code.WRONG_SIGNATURE)


class Ungraded(Word):
    """Statuses that only a class has. Neither comes with a report."""

    NO_CODE = "no-code"
    NEEDS_LOOK = "needs-look"


class Doubt(NamedTuple):
    status: Ungraded
    why: str


class Decision(NamedTuple):
    result: Report | Doubt
    version: int = 0
    used_earlier: bool = False


class Decider(NamedTuple):
    exercise: Exercise
    grade: Callable[[Submission], Report]

    def decide(self, work: Work) -> Decision:
        distinct = {(*version.submission.files.items(),): number for number, version in enumerate(work.versions)}
        if len(distinct) > _MOST_RIVALS:
            return Decision(_look(f"Nothing says which of {len(distinct):,} attempts is the newest."))
        decisions = [self._decide(work.versions[number], work)._replace(version=number) for number in distinct.values()]
        if failure := next((each for each in decisions if _has_failed(each.result)), None):
            return failure
        if len({_earned(each.result) for each in decisions}) == 1:
            return decisions[-1]
        scores = "; ".join(f"{work.versions[each.version].place} earns {_earned(each.result)}" for each in decisions)
        return Decision(_look(f"Nothing says which attempt is the newest: {scores}."))

    def _decide(self, version: Version, work: Work) -> Decision:
        submission, earlier = version.submission, work.earlier
        if version.doubt:
            return Decision(_look(version.doubt))
        if not (refusal := submission.refusal):
            return Decision(self._confirmed(self._answer(submission), version, work))
        if refusal.code is Code.SOURCE_LIMIT:
            return Decision(_look(refusal.message))
        if not earlier:
            return Decision(Doubt(Ungraded.NO_CODE, refusal.message))
        before = self._answer(Submission(submission.name, earlier))
        # Whatever the newest attempt holds, it cannot improve on full marks.
        if isinstance(before, Report) and before.score in (None, before.max_score):
            return Decision(before, used_earlier=True)
        return Decision(_look(f"The newest attempt has no code, and an older one earns {_earned(before)}."))

    def _answer(self, submission: Submission) -> Report | Doubt:
        report = self.grade(submission)
        rivals = self._rivals(submission.files)
        if report.score in (None, report.max_score) or not rivals:
            return report
        if len(rivals) > _MOST_RIVALS:
            return _look(f"Any of {len(rivals):,} files could be the answer.")
        reports = {name: self.grade(submission._replace(files=files)) for name, files in rivals.items()}
        if failure := next(filter(_has_failed, reports.values()), None):
            return failure
        # A function of that name with other parameters answers some other problem.
        reports = {name: each for name, each in reports.items() if _code(each) not in _NOT_THE_ANSWER} or reports
        scores = {each.score or 0 for each in reports.values()}
        if _code(report) is not Code.MISSING_FUNCTION:
            if max(scores) <= (report.score or 0):
                return report
        elif len(scores) == 1:
            return next(iter(reports.values()))
        each_earns = "; ".join(f"{name} earns {each.score}" for name, each in reports.items())
        return _look(f"More than one file could be the answer: {each_earns}.")

    def _rivals(self, files: dict[str, str]) -> dict[str, dict[str, str]]:
        """For each file that seems to hold an answer, the submission less the others that do."""
        answers = {text: name for name, text in files.items() if self.exercise.seems_answered_in(text)}
        rest = self._without_answers(files)
        main = self.exercise.task.file.lower()
        provided = {each.name for each in self.exercise.task.provides}
        answers = {text: name for text, name in answers.items() if name.rpartition("/")[2] not in provided}
        helpers = {name: text for name, text in rest.items() if name.lower().rpartition("/")[2] != main}
        if len(answers) < 2 and helpers == rest:
            return {}
        return {name: helpers | {name: text} for text, name in answers.items()}

    def _without_answers(self, files: dict[str, str]) -> dict[str, str]:
        return {name: text for name, text in files.items() if not self.exercise.seems_answered_in(text)}

    def _confirmed(self, result: Report | Doubt, version: Version, work: Work) -> Report | Doubt:
        """A score stands only if no other reading of what was sent earns more."""
        if isinstance(result, Doubt) or result.score in (None, result.max_score):
            return result
        for what, files in self._other_readings(result, version, work):
            other = self._answer(version.submission._replace(files=files))
            if _has_failed(other):
                return other
            if isinstance(other, Doubt) or (other.score or 0) > (result.score or 0):
                return _look(f"It earns {result.score}, but {what} earns {_earned(other)}.")
        headline = result.headline
        if headline and headline.cause is Cause.TWO_DEFINITIONS:
            return _look(headline.message)
        if headline and headline.cause is Cause.NOT_UTF_8:
            advice = "If others have this too, give the exercise their `encoding`."
            return _look(f"It earns {result.score}, but {headline.cause_file} is not UTF-8. {advice}")
        if headline and headline.code is Code.SYNTAX_ERROR and (headline.file or "").startswith(typed.STEM):
            return _look(f"The site's text box may have spoilt the code. {headline.message}")
        if headline and headline.code is Code.MISSING_FUNCTION and not headline.cause and version.documents:
            return _look(f"{headline.message} The answer may be in {listed(version.documents, 3)}.")
        return result

    def _other_readings(self, report: Report, version: Version, work: Work) -> Iterator[tuple[str, dict[str, str]]]:
        files, earlier = version.submission.files, work.earlier
        if earlier and (work.may_be_one_attempt or _code(report) in _NOT_THE_ANSWER):
            yield "an older file", self._without_answers(files) | earlier
        if not report.score and self._without_answers(earlier).keys() - files.keys():
            yield "with the files of an older attempt it", self._without_answers(earlier) | files
        if not report.score and version.spare:
            yield "the code in its archive or text file", version.spare


def _look(why: str) -> Doubt:
    return Doubt(Ungraded.NEEDS_LOOK, why)


def _code(report: Report) -> Code | None:
    return report.headline.code if report.headline else None


def _has_failed(result: Report | Doubt) -> bool:
    return isinstance(result, Report) and result.score is None


def _earned(result: Report | Doubt) -> str:
    return "no score" if isinstance(result, Doubt) else str(result.score)
