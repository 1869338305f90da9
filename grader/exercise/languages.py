"""Which language a file is in, and what an exercise must be like to be set in it."""

from collections.abc import Iterable
from dataclasses import replace

from grader.common.errors import UsageError
from grader.core.protocol import Expression, LanguageName, Requirement, Term, Way
from grader.exercise.model import Exercise, Task

_HEADERS = (".h", ".hpp", ".hh", ".hxx", ".tpp", ".ipp")
SUFFIXES = {
    LanguageName.PYTHON: (".py", ".ipynb", ".py.txt"),
    LanguageName.CPP: (".cpp", ".cc", ".cxx", ".c++", ".cpp.txt"),
}
_MOST_ARGUMENTS, _MOST_TEXT_BYTES = 32, 100


def language_of(name: str) -> LanguageName | None:
    """None for a header, which is nobody's answer by itself."""
    return next((language for language, suffixes in SUFFIXES.items() if name.lower().endswith(suffixes)), None)


def is_header(name: str) -> bool:
    return name.lower().endswith(_HEADERS)


def is_code(name: str, language: LanguageName) -> bool:
    return name.lower().endswith(SUFFIXES[language]) or (language is LanguageName.CPP and is_header(name))


def implied(exercise: Exercise, names: Iterable[str]) -> LanguageName:
    """The exercise's own; or else C++ for files of which none is Python."""
    if exercise.task.language:
        return exercise.task.language
    found = {LanguageName.CPP if is_header(name) else language_of(name) for name in names}
    return LanguageName.CPP if found - {None} == {LanguageName.CPP} else LanguageName.PYTHON


def default_file(language: LanguageName | None) -> str:
    return f"solution{SUFFIXES[language or LanguageName.PYTHON][0]}"


def set_in(exercise: Exercise, language: LanguageName) -> Exercise:
    if exercise.task.language is language:
        return exercise
    task = exercise.task._replace(language=language, file=exercise.settings.get("file", default_file(language)))
    if obstacle := obstacle_to(task, exercise.requires):
        raise UsageError(f"the exercise {exercise.name} cannot be graded in {language.title_case}: {obstacle[1]}")
    return replace(exercise, task=task, settings=exercise.settings | {"language": str(language)})


def obstacle_to(task: Task, requires: Iterable[str]) -> tuple[str, str] | None:
    """The key that cannot be honoured in the task's language, and why."""
    language = task.language or LanguageName.PYTHON
    if not is_code(task.file, language):
        return "file", f"{task.file} is not the name of a {language.title_case} file; change `file` or `language`"
    if other := next((each.name for each in task.provides if not is_code(each.name, language)), None):
        return "provides", f"it provides {other}, which is not {language.title_case}"
    if language is LanguageName.PYTHON:
        return None
    if task.driver:
        return "driver", "a `driver` is Python, and can use only Python code; give a `call` or a `script`"
    if task.answer.by is Way.RETURNING:
        return "answer", "returned moves can be read only from Python; have them printed, or made on the stacks"
    if Requirement.NO_IMPORTS in requires:
        return "requires", "`no-imports` is about Python's modules; remove it"
    if task.call and not (_suits_cpp(task.call.for_size(1)) and len(str(task.call).split(",")) <= _MOST_ARGUMENTS):
        return "call", "a call of C++ code can pass only stacks, whole numbers and short texts, and no keywords"
    return None


def _suits_cpp(expression: Expression, is_argument: bool = False) -> bool:
    match expression:
        case Term.CALL, callee, arguments, () if not is_argument:
            return _suits_cpp(callee) and all(_suits_cpp(each, is_argument=True) for each in arguments)
        case Term.ATTRIBUTE, owner, _ if not is_argument:
            return _suits_cpp(owner)
        case Term.VALUE, str(text):
            return len(text.encode()) <= _MOST_TEXT_BYTES
        case Term.VALUE, int(number):
            return abs(number) < 2**31
    return expression[0] is (Term.STACK if is_argument else Term.NAME)
