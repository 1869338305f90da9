"""A report in each format. Every module here but the helpers has a `render(report, context)`."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from grader.common.text import printable

if TYPE_CHECKING:
    from grader.core.report import Finding, Report

FORMATS = ("text", "json", "yaml", "html", "junit", "github")


class Adjusted(NamedTuple):
    """What the instructor has said of a submission."""

    score: float | None
    comment: str


class Context(NamedTuple):
    """What belongs to this run of the command, and so not in the report."""

    command: str | None = None
    """The command that graded the submission, less any `--sizes`."""
    folder: str = "."
    """What goes before a finding's file to make a path from the current folder."""
    colour: bool = False
    adjusted: Adjusted | None = None
    student_id: str = ""

    def repeating(self, finding: "Finding") -> str | None:
        return f"{self.command} --sizes {finding.n}" if self.command and finding.n is not None else None

    def path_of(self, file: str) -> str:
        return file if self.folder == "." else printable(f"{self.folder}/{file}")


def render(report: "Report", format_name: str, context: Context | None = None) -> str:
    # Only the format in use is imported: Jinja alone takes longer to load than a submission takes to grade.
    text: str = import_module(f"{__name__}.as_{format_name}").render(report, context or Context())
    return text
