"""Loads an exercise by name or path."""

import os
from pathlib import Path

from grader.common.errors import UsageError
from grader.common.text import is_text_encoding, printable
from grader.core import points
from grader.core.puzzle import Case
from grader.core.words import Cause, Requirement
from grader.exercise.cases import CaseMaker
from grader.exercise.document import FILE_NAME, Document, locate, read
from grader.exercise.languages import BY_NAME
from grader.exercise.model import Exercise, Withheld
from grader.exercise.task import read_task

_REQUIRED = ("stacks", "goal", "points")


def load_exercise(
    name_or_path: str | os.PathLike[str] = "hanoi",
    *,
    sizes: str | None = None,
    call: str | None = None,
    language: str | None = None,
) -> Exercise:
    """A shipped exercise by name, or your own by path. The options are as on the command line."""
    return build(open_document(name_or_path), sizes, call, language)


def open_document(name_or_path: str | os.PathLike[str]) -> Document:
    try:
        return read(locate(name_or_path, Path()))
    except ValueError as error:
        raise UsageError(printable(str(error))) from None
    except OSError as error:
        raise UsageError(printable(f"{error.filename}: {error.strerror}")) from None


def build(
    document: Document, sizes: str | None = None, call: str | None = None, language: str | None = None
) -> Exercise:
    data = document.data
    for key in _REQUIRED:
        if key not in data:
            raise document.fault((), f"add the key `{key}`, or take it from another exercise with `extends`")
    if ("optimum" in data) == ("budget" in data):
        raise document.fault(("budget",) if "budget" in data else (), "give either `optimum` or `budget`")
    maker = CaseMaker(document)
    if call is not None:
        document.override("call", call)
    if language is not None:
        if language not in BY_NAME:
            raise UsageError(printable(f"there is no language {language!r}; use {', '.join(BY_NAME)}"))
        document.override("language", str(language))
    if sizes is not None:
        maker.choose_sizes(sizes)
    cases = maker.all_cases()
    task = read_task(document, maker.stacks, cases)
    path = document.path
    examples = _beside(document, "examples") if "examples" in data else path.parent / "examples"
    name = data.get("name") or printable(path.absolute().parent.name if path.name == FILE_NAME else path.stem)
    return Exercise(
        name=name,
        title=printable(data.get("title", name)),
        task=task,
        stacks=maker.stacks,
        item=data.get("item", "item"),
        cases=cases,
        samples=maker.samples(cases),
        usual_case=maker.usual_case,
        limits=maker.limits,
        requires={Requirement(name): share for name, share in data.get("requires", {}).items()},
        credit={Cause(name): share for name, share in data.get("credit", {}).items()},
        hints={key: printable(" ".join(text.split())) for key, text in data.get("hints", {}).items()},
        statement=_beside(document, "statement") if "statement" in data else None,
        examples=examples.absolute(),  # A class is graded from another working folder.
        files=(*document.files, *(each.path for each in task.course_files)),
        settings=data,
        withheld=_withheld(document, cases if sizes is None else None),
        encoding=_encoding(document),
        is_proved=data.get("proved", False),
    )


def _encoding(document: Document) -> str:
    name: str = document.data.get("encoding", "")
    if "encoding" in document.data and not is_text_encoding(name):
        advice = "use one like gbk, shift_jis or cp1252. UTF-8 and UTF-16 need no key"
        raise document.fault(("encoding",), f"{name!r} is no encoding for source files; {advice}")
    return name


def _withheld(document: Document, all_cases: tuple[Case, ...] | None) -> Withheld | None:
    if not (written := document.data.get("withheld")):
        return None
    worth = points.rounded(written["points"])
    full_marks = points.total([worth, *(case.max_score for case in all_cases)]) if all_cases else None
    return Withheld(int(written["cases"]), worth, full_marks)


def _beside(document: Document, key: str) -> Path:
    return document.place((key,))[0].parent / str(document.data[key])
