"""What the instructor must look at, each with the next step, and what is merely worth knowing."""

from pathlib import Path

from grader.core.report import Status
from grader.core.words import Cause
from grader.course.deciding import Ungraded
from grader.course.gradebook.filling import Filled
from grader.course.gradebook.reading import Sheet
from grader.course.members import Class
from grader.course.overview import Notice, Result

_UNGRADED = {
    Status.GRADER_ERROR: ("The grader failed", "Mend what is named, and run again."),
    Ungraded.NO_CODE: ("No code to grade", "Look at the work, and give a score with --adjust."),
    Ungraded.NEEDS_LOOK: (
        "Not clear what to grade",
        "Remove the files that should not count and run again, or give a score with --adjust.",
    ),
}


def about_the_work(results: list[Result], whole: Class) -> list[Notice]:
    notices = [
        Notice(title, [_said(each) for each in results if each.mark.status is status and each.score is None], step)
        for status, (title, step) in _UNGRADED.items()
    ]
    title = "May be a group, whose other members the download does not name"
    worded = [
        each.member.label for each in results if each.mark.cause == Cause.OTHER_WORDING and not each.member.adjustment
    ]
    step = "Their pages say whether the moves are right. If you accept the wording, give a score with --adjust."
    notices.append(Notice("Gave their moves in other words, which earn nothing", worded, step))
    return [*notices, Notice(title, whole.part_named_groups, "Give the others their score with --adjust.")]


def about_the_sheet(whole: Class, filled: Filled, sheet: Sheet) -> list[Notice]:
    losses, caution = "" if sheet.form.upload else sheet.table.losses, sheet.form.caution
    return [
        Notice("The scale", [caution] if caution else [], "Make sure of it before you upload."),
        Notice(
            "No row in the gradebook is surely theirs",
            whole.unplaced,
            "Their scores are in grades.csv. Give each to its row's id with --adjust, name the column that the "
            "files go by with --id-column, or rename the files.",
        ),
        Notice(
            "Already has another grade, which was kept",
            filled.differing,
            "Their feedback shows the grader's score. To overwrite these, run again with --replace.",
        ),
        Notice("Excused or the like, and left so", filled.protected, "If that is wrong, change the cell by hand."),
        Notice("The new workbook lacks", [losses] if losses else [], "Copy the column into your own workbook."),
    ]


def about_feedback(missed: list[str]) -> Notice:
    return Notice("Not in feedback.zip", missed, "Hand back their pages from the folder students yourself.")


def about_edits(edited: list[str], earlier: Path) -> Notice:
    step = "The new results do not have those edits. Put any that still hold in a file for --adjust."
    return Notice("Edited by hand since the last run", [f"{name}, now {earlier / name}" for name in edited], step)


def about_adjustments(before: list[str], results: list[Result]) -> Notice:
    still = {each.member.name for each in results if each.member.adjustment}
    step = "If those still hold, run again with the same --adjust before you upload."
    return Notice("Adjusted in the last run, and not in this one", [name for name in before if name not in still], step)


def worth_knowing(results: list[Result], whole: Class) -> list[Notice]:
    zeros = [_said(each) for each in results if each.mark.status is Status.NOT_RUN and each.score == 0]
    return [
        Notice("Could not be run, and so score 0", zeros),
        Notice("Rows that were matched to no submission, and left as they were", [each.label for each in whole.absent]),
    ]


def _said(result: Result) -> str:
    return f"{result.member.label}: {result.mark.headline}"
