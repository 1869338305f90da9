"""Reads what the student must write: a call, a script or a driver, how it answers, and the files that go with it."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from grader.common.errors import UsageError
from grader.core.puzzle import Case
from grader.core.words import Requirement, Way
from grader.exercise import answers, languages
from grader.exercise.answers import RETURNED, Answer
from grader.exercise.calls import Call, parse_call
from grader.exercise.document import WAYS_TO_RUN, Document
from grader.exercise.languages import Language
from grader.exercise.model import CourseFile, Exercise, Key, Task
from grader.exercise.terms import Expression, Term

_MOST_FILE_BYTES = 2**20
_MOST_ARGUMENTS, _MOST_TEXT_BYTES = 32, 100
_LITERAL_BACKSLASH = "here \\n is a backslash and an n, since YAML reads it as a new line only in double quotes"


def read_task(document: Document, stacks: tuple[str, ...], cases: tuple[Case, ...]) -> Task:
    task = _task(document, stacks, cases)
    if obstacle := _obstacle_to(task, document.data.get("requires", ())):
        raise document.fault(obstacle[:1], obstacle[1])
    return task


def set_in(exercise: Exercise, language: Language) -> Exercise:
    """The exercise with its language fixed."""
    if exercise.task.fixed_language == language:
        return exercise
    task = exercise.task._replace(fixed_language=language, file=exercise.settings.get("file", language.default_file))
    if obstacle := _obstacle_to(task, exercise.requires):
        raise UsageError(f"the exercise {exercise.name} cannot be graded in {language.title}: {obstacle[1]}")
    return replace(exercise, task=task, settings=exercise.settings | {"language": language.name})


def _obstacle_to(task: Task, requires: Iterable[str]) -> tuple[str, str] | None:
    """The key that cannot be honoured in the task's language, and why."""
    language = task.language
    if not language.is_code(task.file):
        return "file", f"{task.file} is not the name of a {language.title} file; change `file` or `language`"
    if other := next((each.name for each in task.provides if not language.is_code(each.name)), None):
        return "provides", f"it provides {other}, which is not {language.title}"
    if not language.is_compiled:
        return None
    if task.driver:
        return "driver", "a `driver` is Python, and can use only Python code; give a `call` or a `script`"
    if task.answer.by is Way.RETURNING:
        return "answer", "returned moves can be read only from Python; have them printed, or made on the stacks"
    if language == languages.C and (task.answer.by is Way.STACKS or (task.call and task.call.stacks)):
        return "answer", "C has no stacks to pass; have the moves printed, or use C++"
    if language == languages.C and task.call and task.call.tree[1][0] is not Term.NAME:
        return "call", "C has no methods; give the name of a function"
    if Requirement.NO_IMPORTS in requires:
        return "requires", "`no-imports` is about Python's modules; remove it"
    if task.call and not (_is_plain(task.call.for_size(1)) and len(str(task.call).split(",")) <= _MOST_ARGUMENTS):
        only = "only stacks, whole numbers and short texts, and no keywords"
        return "call", f"a call of {language.title} code can pass {only}"
    return None


def _is_plain(expression: Expression, is_argument: bool = False) -> bool:
    match expression:
        case Term.CALL, callee, arguments, () if not is_argument:
            return _is_plain(callee) and all(_is_plain(each, is_argument=True) for each in arguments)
        case Term.ATTRIBUTE, owner, _ if not is_argument:
            return _is_plain(owner)
        case Term.VALUE, str(text):
            return len(text.encode()) <= _MOST_TEXT_BYTES
        case Term.VALUE, int(number):
            return abs(number) < 2**31
    return expression[0] is (Term.STACK if is_argument else Term.NAME)


def _task(document: Document, stacks: tuple[str, ...], cases: tuple[Case, ...]) -> Task:
    data = document.data
    ways = [key for key in WAYS_TO_RUN if key in data]
    if len(ways) != 1:
        advice = (
            "give only one of `call`, `script` and `driver`" if ways else "add the key `call`, `script` or `driver`"
        )
        raise document.fault((ways[-1],) if ways else (), advice)
    answer = _answer(document, stacks)
    language = languages.BY_NAME.get(data.get("language", "")) or languages.language_of(data.get("file", ""))
    file = data.get("file", (language or languages.PYTHON).default_file)
    provides = tuple(
        _course_file(document, ("provides", place), name) for place, name in enumerate(data.get("provides", []))
    )
    for place, each in enumerate(provides):
        if each.name.lower() in (file.lower(), *(other.name.lower() for other in provides[:place])):
            raise document.fault(("provides", place), f"another file, or the student's own, is named {each.name} too")
    task = Task(None, None, None, (), answer, file, provides, language)
    if "script" in data:
        stdin = data["script"].get("stdin", "")
        if odd := re.search(r"\{(?!n\})\w*\}", stdin):
            raise document.fault(("script", "stdin"), f"{odd[0]} is no placeholder; use {{n}}")
        if "\\n" in stdin:
            raise document.fault(("script", "stdin"), _LITERAL_BACKSLASH)
        if "{n}" not in stdin and _has_several_sizes(cases):
            raise document.fault(("script", "stdin"), 'the script is never told the size; write "{n}\\n"')
        return task._replace(stdin=stdin)
    if "driver" in data:
        driver = _course_file(document, ("driver",), data["driver"])
        return task._replace(driver=driver, names=_names_used(driver.text))
    with document.blaming("call"):
        call = parse_call(data["call"], stacks)
        _check_call(call, stacks, answer, cases)
    return task._replace(call=call, names=call.names)


def _answer(document: Document, stacks: tuple[str, ...]) -> Answer:
    written, is_script = document.data.get("answer", {}), "script" in document.data
    by = Way(written.get("by", Way.PRINTING if is_script else Way.STACKS))
    labels = tuple(normalize("NFC", " ".join(str(label).split())) for label in written.get("labels", stacks))
    answer = Answer(by, labels, *(normalize("NFC", written.get(key, "")) for key in ("pattern", "total")))

    def require(holds: object, key: str, advice: str) -> None:
        if not holds:
            raise document.fault(("answer", key) if "answer" in document.data else ("script",), advice)

    require(by is Way.PRINTING or not is_script, "by", "a script answers by printing; remove this")
    for key in {"labels", "pattern"}.intersection(written):
        require(by is not Way.STACKS, key, "this is for moves that are printed or returned; add `by` to say which")
    require(answer.pattern or by is not Way.PRINTING, "by", "add `answer.pattern`, like 'Move from {from} to {to}'")
    require(len(labels) == len(stacks), "labels", f"give one for each of {', '.join(stacks)}, in that order")
    is_distinct = len({answers.plain_form(label).casefold() for label in labels} - {""}) == len(labels)
    require(is_distinct or by is Way.STACKS, "labels", "each must differ from the others by more than letter case")
    can_return = not is_script and by is not Way.RETURNING
    require(
        can_return or answer.total != RETURNED, "total", "nothing else can be returned here; give a line with {count}"
    )
    for key, text in (("pattern", answer.pattern), ("total", answer.total)):
        require("\\n" not in text, key, f"{_LITERAL_BACKSLASH}; remove it")
    if answer.pattern:
        with document.blaming("answer", "pattern"):
            answer.move_expression()
    if answer.total not in ("", RETURNED):
        with document.blaming("answer", "total"):
            answer.total_expression()
    return answer


def _check_call(call: Call, stacks: tuple[str, ...], answer: Answer, cases: tuple[Case, ...]) -> None:
    if answer.by is Way.STACKS and sorted(call.stacks) != list(range(len(stacks))):
        raise ValueError(
            f"the call must pass each of {', '.join(stacks)} once; if the moves are printed or returned, add `answer`"
        )
    arguments = (*call.tree[2], *(value for _, value in call.tree[3]))
    for argument in arguments:
        if argument[0] is Term.NAME and (argument[1] in answer.labels or len(argument[1]) == 1):
            raise ValueError(f"{argument[1]} is not n or a stack; if it is a label, put it in quotes")
    texts = [each[1] for each in arguments if each[0] is Term.VALUE and isinstance(each[1], str)]
    labels = {label.casefold() for label in answer.labels}
    is_labelled = any(normalize("NFC", text).casefold() in labels for text in texts)
    if answer.by is not Way.STACKS and len(texts) == len(stacks) and not is_labelled:
        raise ValueError(
            f"it passes {', '.join(texts)}, but the stacks are labelled {', '.join(answer.labels)}; set `answer.labels`"
        )
    made = {repr(call.for_size(n)) for n in {case.n for case in cases}}
    if len(made) == 1 and not call.stacks and _has_several_sizes(cases):
        raise ValueError("the call is the same for every size; pass n, or give one size")


def _has_several_sizes(cases: tuple[Case, ...]) -> bool:
    return len({case.n for case in cases}) > 1


def _course_file(document: Document, key: Key, name: str) -> CourseFile:
    path: Path = document.place(key)[0].parent / name
    is_compiled = key[0] == "provides" and languages.language_of_files([name]).is_compiled
    if not (is_compiled or (path.suffix == ".py" and path.stem.isidentifier())):
        raise document.fault(key, f"{name} cannot be imported; give a Python file with a name like helper.py")
    try:
        with path.open(encoding="utf-8-sig") as stream:
            text = stream.read(_MOST_FILE_BYTES + 1)
    except OSError as error:
        raise document.fault(key, f"{path}: {error.strerror}; correct the path, which starts from this file") from None
    except UnicodeError:
        text = "\0"
    if len(text) > _MOST_FILE_BYTES or "\0" in text:
        raise document.fault(key, f"{path} must be UTF-8 text of at most 1 MB")
    return CourseFile(path, text)


def _names_used(driver: str) -> tuple[str, ...]:
    """From the text alone, to help find the student's file and to write a stub."""
    student = re.search(r"(?m)^def\s+drive\s*\(\s*(\w+)", driver)
    return tuple(dict.fromkeys(re.findall(rf"\b{student[1]}\.([^\W\d]\w*)\s*\(", driver))) if student else ()
