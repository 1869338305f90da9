"""Runs under Pyodide, in the site's worker. Each answer is JSON for the page to show."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from grader.core.report import SELF_CHECK_REPLAY_STEPS, Finding, Report
from grader.exercise.document import FILE_NAME, Document
from grader.exercise.loading import build
from grader.formats import labels, render
from grader.grading.grade import Backend, grade, grader_failure
from grader.languages.python.program import programs
from grader.sandbox.browser.instance import BrowserMachine, Copy
from grader.submission.model import Submission
from grader.submission.reading import assemble
from grader.submission.tree import file_in_memory

_STUCK = "the clock stopped the code before it had used its fuel. It may be in an endless loop, or this device is slow"


class Checker:
    def __init__(self, folder: str, copy: Copy) -> None:
        document = Document(Path(folder, FILE_NAME))
        document.data = json.loads(document.path.with_suffix(".json").read_bytes())
        self._exercise = build(document)
        self._backend = Backend(partial(programs, machine=BrowserMachine(copy)))

    def check(self, files: str) -> str:
        # With a byte order mark, a coding line cannot have the editor's text read a second time.
        contents = {name: text.encode("utf-8-sig", "replace") for name, text in json.loads(files).items()}
        submission = self._assembled(contents)
        return _shown(grade(submission, self._exercise, replay_steps=SELF_CHECK_REPLAY_STEPS, backend=self._backend))

    def stuck(self) -> str:
        """For the page to keep, and to show if it has to end the worker."""
        return _shown(grader_failure(self._exercise.task.file, self._exercise, _STUCK))

    def open(self, files: dict[str, Any], present: str) -> str:
        """The text of each file that the editor should hold. A new copy of one of several replaces only that one."""
        _, texts, refusal, _ = self._assembled({name: bytes(content) for name, content in files.items()})
        if refusal:
            return json.dumps({"refusal": refusal.message})
        if len(held := json.loads(present)) > 1 and texts.keys() <= held.keys():
            return json.dumps({"files": held | texts})
        if len(texts) == 1:
            return json.dumps({"files": dict.fromkeys([self._exercise.task.file], *texts.values())})
        renamed = {f"{name[:-6]}.py" if name.lower().endswith(".ipynb") else name: text for name, text in texts.items()}
        return json.dumps({"files": renamed if len(renamed) == len(texts) else texts})

    def _assembled(self, contents: dict[str, bytes]) -> Submission:
        files = [(name, file_in_memory(name, content)) for name, content in contents.items()]
        if len(files) == 1:
            return assemble(files[0][0], files, self._exercise, are_named=True)
        return assemble("your files", files, self._exercise)


def _shown(report: Report) -> str:
    marks = [mark for finding in report.findings for mark in _marks(finding)]
    verdict = f"{labels.score(report)} {report.status}"
    return json.dumps({"report": report.to_dict(), "verdict": verdict, "marks": marks, "page": render(report, "html")})


def _marks(finding: Finding) -> list[dict[str, object]]:
    said = {(finding.file, finding.line): [finding.message, finding.rule]}
    cause = (finding.cause_file, finding.cause_line) if finding.cause_file else (finding.file, finding.line)
    said.setdefault(cause, []).append(finding.hint)
    return [
        {"file": file, "line": line, "severity": finding.severity, "message": " ".join(filter(None, sentences))}
        for (file, line), sentences in said.items()
        if file and any(sentences)
    ]
