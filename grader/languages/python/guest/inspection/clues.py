"""Causes that only Python has, and that show in how a run ended."""

import ast
import keyword
import re
import unicodedata
from types import AsyncGeneratorType, CoroutineType, GeneratorType

from grader.core.words import Cause, Stop, Way
from grader.languages.inspector import Clue

from ..recorder import Facts
from ..run import Run
from ..stack import Stack

_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "unichr"}
_PROMPT = r"(\$ |(\(\w+\) )?\w+@[\w.-]+[^\n=]{0,80}[$%#] |(PS )?[A-Z]:\\[^\n>]{0,200}>|\S{0,80}[$>] (?=python))"
_AT_INDEX_ZERO = (".pop(0)", ".insert(0, ...)", "[0]")


def clue(run: Run, facts: Facts, error: BaseException | None) -> Clue | None:
    if isinstance(error, SyntaxError):
        return of_bad_syntax(error, run.source.own.get(error.filename or "", ""))
    if error:
        return _of_error(error, facts.get("detail", ""), run)
    stop = facts.get("stop")
    if stop is Stop.UNKNOWN_ITEM and isinstance(getattr(run.recorder.unknown_item, "__self__", None), Stack):
        return Clue(Cause.METHOD_NOT_CALLED)
    if stop is Stop.NOT_A_STACK_OPERATION and facts["detail"].endswith(_AT_INDEX_ZERO):
        return Clue(Cause.TOP_AT_INDEX_ZERO)
    is_unrun = type(run.result) in (GeneratorType, CoroutineType, AsyncGeneratorType)
    if is_unrun and not run.recorder.count and run.request["reading"]["by"] == Way.STACKS:
        return Clue(Cause.GENERATOR_NOT_RUN)
    return None


def needed_name(error: BaseException | None, root_cause: BaseException | None) -> str:
    """The global that the function needs, if a top-level statement that failed would have set it."""
    if isinstance(error, NameError | AttributeError) and root_cause is not error:
        return error.name or ""
    return ""


def _of_error(error: BaseException, detail: str, run: Run) -> Clue | None:
    if isinstance(error, NameError):
        if odd := _odd_character(f"{error.name} {detail}"):
            return Clue(Cause.ODD_CHARACTER, detail=f"NameError: {error}, and a name here has {odd} in it")
        if line := _line_that_sets(error.name or "", run):
            advice = "Set it at the top of the file, outside any function or `if`"
            return Clue(Cause.UNSET_NAME, detail=f"NameError: {error}. Line {line} sets it, but had not run. {advice}")
        return Clue(Cause.PYTHON_2 if error.name in _PYTHON_2_NAMES else Cause.UNSET_NAME)
    if isinstance(error, TypeError) and "'method'" in str(error) and "subscriptable" not in str(error):
        return Clue(Cause.METHOD_NOT_CALLED)
    if isinstance(error, AttributeError) and isinstance(error.obj, Stack) and error.name in _names_in_classes(run):
        return Clue(Cause.OWN_STACKS)
    return None


def _line_that_sets(name: str, run: Run) -> int | None:
    """One that gives this global a first value, under a top-level `if` or in a function that takes no arguments."""
    for statement in run.loader.statements(run.source.entry):
        node = statement.node
        parts = list(ast.walk(node))
        is_global = any(isinstance(part, ast.Global) and name in part.names for part in parts)
        if isinstance(node, ast.If) or (isinstance(node, ast.FunctionDef) and is_global and not node.args.args):
            for part in parts:
                if isinstance(part, ast.Assign) and _gives_first_value(part, name):
                    return part.lineno
    return None


def _gives_first_value(assignment: ast.Assign, name: str) -> bool:
    uses = [type(part.ctx) for part in ast.walk(assignment) if isinstance(part, ast.Name) and part.id == name]
    return ast.Store in uses and ast.Load not in uses


def _names_in_classes(run: Run) -> set[str]:
    nodes = (each.node for each in run.loader.statements(run.source.entry))
    parts = (part for node in nodes if isinstance(node, ast.ClassDef) for part in ast.walk(node))
    return {getattr(part, "attr", getattr(part, "name", "")) for part in parts}


def _odd_character(text: str) -> str | None:
    """A letter of another alphabet, in a word that is otherwise Latin."""
    for word in re.findall(r"\w*[a-zA-Z]\w*", text):
        names = (unicodedata.name(letter, "LATIN") for letter in word if not letter.isascii())
        if odd := next((name for name in names if "LATIN" not in name), None):
            return f"the {odd.lower()}"
    return None


def of_bad_syntax(error: SyntaxError, text: str) -> Clue | None:
    line = error.text or ""
    if line.strip().startswith(("```", "~~~")) or re.search(r"(?m)^```\w*$", text):
        return Clue(Cause.MARKDOWN, detail="it is in Markdown fences (```)")
    if re.search(rf"(?m)^(>>> |In \[\d+\]: |Python \d\.\d+.*\[|{_PROMPT} ?[a-z.])", text):
        return Clue(Cause.TRANSCRIPT, detail="it is a transcript of a shell, with its prompts")
    code = re.search(r"U\+([0-9A-F]{4,6})", str(error.msg))
    if code and (name := unicodedata.name(chr(int(code[1], 16)), "")):
        return Clue(Cause.ODD_CHARACTER, detail=f"{error.msg}, which is the {name.lower()}")
    from_error = line[(error.offset or 1) - 1 :]
    if word := next(filter(keyword.iskeyword, _names_being_given(line, from_error)), None):
        return Clue(Cause.RESERVED_WORD, subject=word)
    if "Missing parentheses in call to" in str(error.msg) or from_error.startswith("<>"):
        return Clue(Cause.PYTHON_2)
    return None


def _names_being_given(line: str, from_error: str) -> list[str]:
    """The parameter at which the error is, or else the variables that the line assigns to."""
    if re.match(r"\s*def\s", line) and re.match(r"\w+\s*[,):=]", from_error):
        return re.findall(r"\w+", from_error)[:1]
    assigned = re.match(r"\s*(\w+(?:\s*,\s*\w+)*)\s*=[^=]", line)
    return re.findall(r"\w+", assigned[1]) if assigned else []
