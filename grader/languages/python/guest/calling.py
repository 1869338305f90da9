"""The three ways to set a student's code going: a call, a script, and a driver."""

import ast
import builtins
import dis
import inspect
import traceback
from collections.abc import Callable
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any

from grader.core.protocol import Expression, Stop, Term

from . import endings, frames
from .loader import Loader
from .recorder import Facts
from .stack import EmptyStackError, Stack

# What a course's code raises when a student passes it something that it cannot use.
_BAD_ARGUMENTS = (LookupError, TypeError, ValueError, AssertionError, RecursionError, MemoryError)


class Ended(BaseException):
    """The code cannot be run as the exercise asks."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts


class Caller:
    def __init__(self, loader: Loader, module: ModuleType, names: list[str], stacks: list[Stack]) -> None:
        self.facts: Facts = {}
        self.got_nothing = False
        """Whether the last function of the student's that a driver called returned None."""
        self._loader = loader
        self._module = module
        self._names = names
        self._stacks = stacks

    def evaluate(self, expression: Expression) -> Any:
        match expression:
            case Term.VALUE, value:
                return value
            case Term.STACK, place:
                return self._stacks[place]
            case Term.CALL, callee, arguments, keywords:
                function = self.evaluate(callee)
                if not callable(function):
                    raise self._missing(callee[-1], len(arguments))
                given, named = (
                    list(map(self.evaluate, arguments)),
                    {key: self.evaluate(value) for key, value in keywords},
                )
                if code := getattr(function, "__code__", None):
                    names = code.co_varnames[inspect.ismethod(function) : code.co_argcount]
                    self.facts = {
                        "parameters": ", ".join(names)[:200],
                        "definition": [(code.co_filename, code.co_firstlineno, "", 0)],
                    }
                return _call(function, given, named)
            case Term.NAME, name:
                return self.look_up(name)
            case Term.ATTRIBUTE, inner, name:
                owner = self.evaluate(inner)
                try:
                    return getattr(owner, name)
                except AttributeError:
                    kind = owner if isinstance(owner, type) else type(owner)
                    raise Ended({"stop": Stop.NO_METHOD, "subject": name, "detail": kind.__name__}) from None
            case Term.DICT, keys, values:
                return dict(zip(map(self.evaluate, keys), map(self.evaluate, values), strict=True))
        return (list if expression[0] == Term.LIST else tuple)(map(self.evaluate, expression[1]))

    def look_up(self, name: str) -> Any:
        """A name that is missing, if it is called, is reported by the call."""
        return vars(self._module).get(name, None if name in self._names else getattr(builtins, name, None))

    def require_names(self, arity: int) -> None:
        for name in self._names:
            if vars(self._module).get(name) is None:
                raise self._missing(name, arity)

    def _missing(self, name: object, arity: int) -> Ended:
        loader = self._loader
        if reason := loader.why_missing(str(name)):
            facts = explain(reason, loader) | {"needed": name}
            return Ended(facts | endings.seen_in_the_code(reason, facts, []))
        return Ended(endings.missing_function(str(name), arity, loader.source.entry, loader.entry_statements))

    def drive(self, drive: Callable[..., object], n: int) -> object:
        caller, module = self, self._module

        class Student(ModuleType):
            """The student's module, through which a call that does not fit is known to be their fault."""

            def __getattribute__(self, name: str) -> Any:
                try:
                    value = getattr(module, name)
                except AttributeError as error:
                    error.obj = module
                    raise
                if type(value) is not FunctionType:
                    return value

                @wraps(value)
                def checked(*given: object, **named: object) -> object:
                    result = _call(value, list(given), named)
                    caller.got_nothing = result is None
                    return result

                return checked

            def __setattr__(self, name: str, value: object) -> None:
                setattr(module, name, value)

        try:
            return drive(Student(module.__name__), n, *self._stacks)
        except AttributeError as error:
            if error.obj is module and not frames.of_error(error):
                raise self._missing(error.name, -1) from None
            raise


def _call(function: Callable[..., object], given: list[object], named: dict[str, object]) -> object:
    try:
        return frames.call(function, given, named)
    except TypeError:
        if ending := endings.wrong_signature(function, given, named):
            raise Ended(ending) from None
        raise


def load_driver(loader: Loader, path: str, stacks: int) -> Callable[..., object]:
    drive = loader.load_driver(path).get("drive")
    try:
        inspect.signature(drive).bind(*range(2 + stacks))  # type: ignore[arg-type]
    except (TypeError, ValueError):
        line = drive.__code__.co_firstlineno if type(drive) is FunctionType else 1
        raise Ended(_course_fault(path, line, "it needs a function drive(student, n, *stacks)")) from None
    if inspect.isgeneratorfunction(drive) or inspect.iscoroutinefunction(drive):
        why = "drive must push and pop when it is called, so it cannot use yield or async"
        raise Ended(_course_fault(path, drive.__code__.co_firstlineno, why))
    return drive  # type: ignore[return-value]


def explain(error: BaseException, loader: Loader, got_nothing: bool = False) -> Facts:
    """Says whose fault an error is. One in the course's own files is the student's only on evidence."""
    if isinstance(error, Ended):
        return error.facts
    source = loader.source
    if isinstance(error, SyntaxError) and error.filename in source.course_files:
        return _course_fault(error.filename, error.lineno or 1, error.msg)
    entries = [entry for entry in traceback.walk_tb(error.__traceback__) if entry[0].f_code.co_filename in source.texts]
    if not entries or (path := entries[-1][0].f_code.co_filename) not in source.course_files:
        return endings.raised(error)
    frame, line = entries[-1]
    was_called_by_student = bool(frames.of_error(error)) and frame.f_code.co_name != "<module>"
    if isinstance(error, AssertionError) and path == source.driver:
        why = str(error)[:300] or f"the check on line {line} of the driver failed"
        return endings.raised(error) | {"stop": Stop.REJECTED, "detail": why}
    if got_nothing and "NoneType" in str(error) and not was_called_by_student:
        return {"stop": Stop.WRONG_RESULT, "detail": "None"}
    owner = getattr(error, "obj", None)
    is_deliberate = frame.f_code.co_code[frame.f_lasti] == dis.opmap["RAISE_VARARGS"]
    if (
        isinstance(error, EmptyStackError | MemoryError)
        or (was_called_by_student and (is_deliberate or isinstance(error, _BAD_ARGUMENTS)))
        or (isinstance(error, AttributeError) and loader.is_students(owner))
        or (isinstance(error, TypeError) and _misfits_a_class(error, loader))
    ):
        facts = endings.raised(error)
        if was_called_by_student and "detail" in facts and not is_deliberate:
            # Most often the student gave it something that it cannot use, but the author must be able to check.
            facts["detail"] = f"{facts['detail']} (in the course's {path.rpartition('/')[2]}, line {line})"
        return facts
    return _course_fault(path, line, f"{type(error).__name__}: {error}")


def _misfits_a_class(error: TypeError, loader: Loader) -> bool:
    """As in "Pile.put() takes 1 positional argument"."""
    classes = (each.node.name for each in loader.entry_statements if isinstance(each.node, ast.ClassDef))
    return str(error).startswith(tuple(f"{name}{mark}" for name in classes for mark in ".("))


def _course_fault(path: str, line: int, why: str) -> Facts:
    return {"stop": Stop.COURSE_FAULT, "subject": f"{path.rpartition('/')[2]}, line {line}", "detail": why[:300]}
