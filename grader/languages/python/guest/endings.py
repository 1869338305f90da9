"""Says how a case ended, as facts for the host to put into words."""

import ast
import inspect
import keyword
import re
import traceback
import unicodedata
from collections import Counter
from difflib import get_close_matches
from types import AsyncGeneratorType, CoroutineType, FrameType, GeneratorType
from typing import Any

from grader.core.protocol import Cause, Stop, Way, recursion_cause

from . import frames
from .parsing import Statement, bound_names, is_main_guard
from .recorder import Facts
from .stack import EmptyStackError, Stack
from .syntax import FUNCTIONS, name_of

_PYTHON_2_NAMES = {"xrange", "raw_input", "unicode", "basestring", "unichr"}
_UNAVAILABLE = re.compile(r"can't start new thread|not available in the grader|wasi does not support")
_PROMPT = r"(\$ |(\(\w+\) )?\w+@[\w.-]+[^\n=]{0,80}[$%#] |(PS )?[A-Z]:\\[^\n>]{0,200}>|\S{0,80}[$>] (?=python))"


def moved_nothing(value: object, has_printed: bool, by: Way) -> Facts:
    """A first guess, which the host tests by reading the answer in that other way."""
    if type(value) in (GeneratorType, CoroutineType, AsyncGeneratorType) and by == Way.STACKS:
        return {"cause": Cause.GENERATOR_NOT_RUN}
    return {"cause": Cause.PRINTS_ONLY} if has_printed and by == Way.STACKS else {}


def needed_name(error: BaseException, root_cause: BaseException, statements: list[Statement]) -> Facts:
    """Names the global that the function needs, if top-level code that failed or did not run would have set it."""
    name = getattr(error, "name", None) if isinstance(error, NameError | AttributeError) else None
    if name and root_cause is not error:
        return {"needed": name}
    guarded = (each.node for each in statements if is_main_guard(each.node))
    if type(error) is NameError and any(name in bound_names(node) for node in guarded):
        return {"needed": name, "needed_from_main": True, "detail": f"NameError: {error}"}
    return {}


def seen_in_the_code(error: BaseException, ending: Facts, statements: list[Statement]) -> Facts:
    """Causes that take a look at the student's definitions."""
    if ending.get("cause") is Cause.MISSING_BASE_CASE:
        recursing = {frame.f_code.co_name for frame, _ in frames.of_error(error)[-20:]}
        functions = (node for each in statements for node in ast.walk(each.node) if isinstance(node, FUNCTIONS))
        parts = (part for function in functions if function.name in recursing for part in ast.walk(function))
        if any(isinstance(part, ast.If | ast.IfExp | ast.While | ast.Match | ast.BoolOp) for part in parts):
            return {"cause": Cause.BASE_CASE_NOT_REACHED}
    if isinstance(error, AttributeError) and isinstance(error.obj, Stack):
        classes = (each.node for each in statements if isinstance(each.node, ast.ClassDef))
        if error.name in {
            getattr(part, "attr", getattr(part, "name", "")) for each in classes for part in ast.walk(each)
        }:
            return {"cause": Cause.OWN_STACKS}
    if isinstance(error, NameError) and (odd := _odd_character(f"{error.name} {ending.get('detail')}")):
        return {"cause": Cause.ODD_CHARACTER, "detail": f"NameError: {error}, and a name here has {odd} in it"}
    if (
        isinstance(error, NameError)
        and ending["stop"] is Stop.EXCEPTION
        and not ending.keys() & {"cause", "needed_from_main"}
    ):
        return {"cause": Cause.UNSET_NAME}
    return {}


def not_plain_code(error: SyntaxError, text: str) -> Facts:
    """Only a file that Python has refused is looked at so."""
    line = (error.text or "").strip()
    if line.startswith(("```", "~~~")) or re.search(r"(?m)^```\w*$", text):
        return {"cause": Cause.MARKDOWN, "detail": "it is in Markdown fences (```)"}
    if re.search(rf"(?m)^(>>> |In \[\d+\]: |Python \d\.\d+.*\[|{_PROMPT} ?[a-z.])", text):
        return {"cause": Cause.TRANSCRIPT, "detail": "it is a transcript of a shell, with its prompts"}
    code = re.search(r"U\+([0-9A-F]{4,6})", str(error.msg))
    if code and (name := unicodedata.name(chr(int(code[1], 16)), "")):
        return {"cause": Cause.ODD_CHARACTER, "detail": f"{error.msg}, which is the {name.lower()}"}
    return {}


def _odd_character(text: str) -> str | None:
    """A letter of another alphabet, in a word that is otherwise Latin."""
    for word in re.findall(r"\w*[a-zA-Z]\w*", text):
        names = (unicodedata.name(letter, "LATIN") for letter in word if not letter.isascii())
        if odd := next((name for name in names if "LATIN" not in name), None):
            return f"the {odd.lower()}"
    return None


def raised(error: BaseException) -> Facts:
    entries = frames.of_error(error)
    if isinstance(error, RecursionError):
        return _endless_recursion(entries) | {"is_placed": frames.are_as_given(entries[:20])}
    ending: Facts = {
        "stop": Stop.EXCEPTION,
        "frames": frames.folded(entries),
        "is_placed": frames.are_as_given(entries),
    }
    if isinstance(error, MemoryError):
        return ending | {"stop": Stop.MEMORY}
    if isinstance(error, SystemExit):
        return ending | {"stop": Stop.EXIT}
    if isinstance(error, EmptyStackError):
        stop = Stop.EMPTY_POP if error.attempt == "pop" else Stop.EMPTY_PEEK
        return ending | {"stop": stop, "subject": str(error.stack.name)}
    if isinstance(error, AttributeError) and isinstance(error.obj, Stack):
        name = str(error.obj.name)
        return ending | {"stop": Stop.NOT_A_STACK_OPERATION, "subject": name, "detail": f"{name}.{error.name}"}
    if isinstance(error, SyntaxError) and error.filename and not error.filename.startswith("<"):
        return _bad_syntax(error)
    return ending | {"detail": _error_text(error, entries)} | _known_trouble(error)


def _error_text(error: BaseException, entries: list[tuple[FrameType, int]]) -> str:
    if isinstance(error, NameError) and error.name and entries:
        # Python's own guess for `scr` is the built-in `str`. The student's own names are far likelier.
        frame = entries[-1][0]
        own = [name for name in (*frame.f_locals, *frame.f_globals) if name != error.name]
        if close := get_close_matches(error.name, own[:500], 1, 0.65):
            return f"{type(error).__name__}: {error}. Did you mean: {close[0]!r}?"[:300]
    summary = traceback.TracebackException(type(error), error, error.__traceback__, limit=0, compact=True)
    lines = [line for line in summary.format_exception_only() if not line.startswith(" ")]
    return lines[0].strip().replace("\n", " ")[:300]


def _known_trouble(error: BaseException) -> Facts:
    if isinstance(error, ModuleNotFoundError):
        return {"cause": Cause.NOT_AVAILABLE, "stop": Stop.NO_MODULE, "subject": str(error.name)[:100]}
    if isinstance(error, EOFError):
        return {"cause": Cause.NOT_AVAILABLE, "stop": Stop.NO_INPUT}
    if isinstance(error, FileNotFoundError) or (isinstance(error, OSError) and error.filename is not None):
        return {"cause": Cause.NOT_AVAILABLE, "stop": Stop.NO_FILES}
    if isinstance(error, OSError | RuntimeError) and _UNAVAILABLE.search(str(error)):
        return {"cause": Cause.NOT_AVAILABLE, "stop": Stop.NO_THREADS if "thread" in str(error) else Stop.NO_SYSTEM}
    if isinstance(error, NameError) and error.name in _PYTHON_2_NAMES:
        return {"cause": Cause.PYTHON_2}
    if isinstance(error, TypeError) and "'method'" in str(error) and "subscriptable" not in str(error):
        return {"cause": Cause.METHOD_NOT_CALLED}
    return {}


def _endless_recursion(entries: list[tuple[FrameType, int]]) -> Facts:
    ending: Facts = {"stop": Stop.RECURSION}
    if not entries:
        return ending
    (code, line), _ = Counter((frame.f_code, line) for frame, line in entries).most_common(1)[0]
    repeats = [place for place, entry in enumerate(entries) if (entry[0].f_code, entry[1]) == (code, line)]
    # The exact depth depends on how the case was watched, so only the first calls and a round number are given.
    *outer, last = frames.folded(entries[: repeats[:5][-1] + 1])
    ending["frames"] = [*outer, (*last[:3], len(entries) // 500 * 500)]
    numbers = [
        [a for a in frames.arguments(entries[place][0]) if type(a) in (int, float)] for place in repeats[:500][-50:]
    ]
    return ending | {"cause": recursion_cause(numbers)}  # type: ignore[arg-type]


def _bad_syntax(error: SyntaxError) -> Facts:
    ending: Facts = {
        "stop": Stop.SYNTAX_ERROR,
        "detail": str(error.msg)[:300],
        "frames": [(error.filename, error.lineno or 1, "", 0)],
    }
    text = error.text or ""
    at_error = text[(error.offset or 1) - 1 :]
    is_parameter = re.match(r"\s*def\s", text) and re.match(r"\w+\s*[,):=]", at_error)
    assigned = re.match(r"\s*(\w+(?:\s*,\s*\w+)*)\s*=[^=]", text)
    names = re.findall(r"\w+", at_error)[:1] if is_parameter else re.findall(r"\w+", assigned[1] if assigned else "")
    if word := next(filter(keyword.iskeyword, names), None):
        return ending | {"cause": Cause.RESERVED_WORD, "subject": word}
    if "Missing parentheses in call to" in str(error.msg) or at_error.startswith("<>"):
        return ending | {"cause": Cause.PYTHON_2}
    return ending


def wrong_signature(function: object, given: list[object], named: dict[str, object]) -> Facts | None:
    try:
        signature = inspect.signature(function)  # type: ignore[arg-type]
    except Exception:
        return None
    try:
        signature.bind(*given, **named)
    except TypeError:
        code = getattr(inspect.unwrap(function), "__code__", None)  # type: ignore[arg-type]
        place = [(code.co_filename, code.co_firstlineno, "", 0)] if code else []
        name, parameters = getattr(function, "__name__", ""), ", ".join(signature.parameters)[:200]
        facts = {"subject": name, "detail": parameters}
        taken = [each for each in signature.parameters.values() if each.kind is not each.KEYWORD_ONLY]
        if not named and len(taken) != len(given):
            facts["cause"] = Cause.EXTRA_PARAMETER if len(taken) > len(given) else Cause.MISSING_PARAMETER
        return {"stop": Stop.WRONG_SIGNATURE, "frames": place} | facts
    return None


def missing_function(name: str, arity: int, path: str, statements: list[Statement]) -> Facts:
    ending: Facts = {"stop": Stop.NO_FUNCTION, "detail": name}
    nodes = [statement.node for statement in statements]

    def blame(node: ast.stmt, **facts: str) -> Facts:
        return ending | facts | {"frames": [(path, node.lineno, "", 0)]}

    for outer in nodes:
        for node in ast.walk(outer):
            if isinstance(node, FUNCTIONS) and node.name == name:
                if isinstance(outer, ast.ClassDef):
                    return blame(node, cause=Cause.METHOD_IN_CLASS, subject=outer.name)
                if node is outer:
                    last_binding = [each for each in nodes if name in bound_names(each)][-1]
                    return blame(last_binding, stop=Stop.FUNCTION_REPLACED)
                return blame(node, stop=Stop.FUNCTION_OUT_OF_REACH)
    functions = [node for node in nodes if isinstance(node, FUNCTIONS)]
    alike = [
        node
        for node in nodes
        if isinstance(node, (*FUNCTIONS, ast.ClassDef)) and node.name.lower().strip("_") == name.lower()
    ]
    fitting = [node for node in functions if len(node.args.posonlyargs + node.args.args) == arity]
    if candidates := alike or _solvers(fitting, functions):
        return blame(candidates[-1], cause=Cause.OTHER_NAME, subject=candidates[-1].name)
    return ending


def _solvers(fitting: list[Any], functions: list[Any]) -> list[Any]:
    """Those that seem to make moves or to recurse, with the outermost last."""
    uses = {each.name: {name_of(part) for part in ast.walk(each)} for each in functions}
    working = {name for name, used in uses.items() if name in used or {"pop", "push"} & used}
    for _ in functions[:10]:
        working |= {name for name, used in uses.items() if used & working}
    found = [each for each in fitting if each.name in working or len(functions) == 1]
    return sorted(
        found,
        key=lambda each: (
            each.name in uses[each.name] or bool(uses[each.name] & working),
            not any(each.name in uses[other.name] for other in found if other is not each),
        ),
    )
