"""Makes the exercise's call, or hands the student's module to its driver."""

import builtins
import inspect
from collections.abc import Callable
from functools import wraps
from types import FunctionType, ModuleType
from typing import Any

from grader.core.words import Stop
from grader.exercise.terms import Expression, Term

from . import endings
from .endings import CannotCall
from .loader import Loader
from .stack import Stack


class Caller:
    def __init__(self, loader: Loader, module: ModuleType, stacks: list[Stack]) -> None:
        self.was_given_none = False
        """Whether the last function of the student's that a driver called returned None."""
        self._loader = loader
        self._module = module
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
                    raise missing(str(callee[-1]), self._loader)
                given = [self.evaluate(argument) for argument in arguments]
                named = {key: self.evaluate(value) for key, value in keywords}
                return self._call(function, given, named)
            case Term.NAME, name:
                return vars(self._module).get(name, getattr(builtins, name, None))
            case Term.ATTRIBUTE, inner, name:
                return _attribute(self.evaluate(inner), name)
            case Term.DICT, keys, values:
                return dict(zip(map(self.evaluate, keys), map(self.evaluate, values), strict=True))
            case Term.LIST, items:
                return list(map(self.evaluate, items))
        return tuple(map(self.evaluate, expression[1]))

    def drive(self, drive: Callable[..., object], n: int) -> object:
        caller, module = self, self._module

        class StudentsModule(ModuleType):
            """The student's module, through which a call that does not fit is known for what it is."""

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
                    result = caller._call(value, list(given), named)
                    caller.was_given_none = result is None
                    return result

                return checked

            def __setattr__(self, name: str, value: object) -> None:
                setattr(module, name, value)

        try:
            return drive(StudentsModule(module.__name__), n, *self._stacks)
        except AttributeError as error:
            if error.obj is module and not endings.own_entries(error, self._loader.source):
                raise missing(str(error.name), self._loader) from None
            raise

    def _call(self, function: Callable[..., object], given: list[object], named: dict[str, object]) -> object:
        try:
            return invoke(function, given, named)
        except TypeError:
            self._require_fitting_signature(function, given, named)
            raise

    def _require_fitting_signature(self, function: Any, given: list[object], named: dict[str, object]) -> None:
        try:
            signature = inspect.signature(function)
        except Exception:  # It has none that can be read, or the student's own code for it fails.
            return
        try:
            signature.bind(*given, **named)
        except TypeError:
            code = getattr(inspect.unwrap(function), "__code__", None)
            is_own = code and code.co_filename in self._loader.source.own
            facts = {
                "stop": Stop.WRONG_SIGNATURE,
                "subject": getattr(function, "__name__", ""),
                "detail": ", ".join(signature.parameters)[:200],
                "place": (code.co_filename, code.co_firstlineno) if code and is_own else None,
            }
            raise CannotCall(facts) from None


def invoke(function: Callable[..., object], given: list[object], named: dict[str, object]) -> object:
    """A function of its own, so that a watcher can read the arguments from its frame."""
    return function(*given, **named)


def missing(name: str, loader: Loader) -> BaseException:
    """The error that kept the name from being defined, or else that it is not."""
    facts = {"stop": Stop.NO_FUNCTION, "subject": loader.source.entry, "detail": name}
    return loader.why_missing(name) or CannotCall(facts)


def _attribute(owner: object, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError:
        kind = owner if isinstance(owner, type) else type(owner)
        raise CannotCall({"stop": Stop.NO_METHOD, "subject": name, "detail": kind.__name__}) from None


def load_driver(loader: Loader, stacks: int) -> Callable[..., object]:
    drive: Any = loader.load_driver().get("drive")
    path, line = loader.source.driver, drive.__code__.co_firstlineno if type(drive) is FunctionType else 1
    try:
        inspect.signature(drive).bind(*range(2 + stacks))
    except (TypeError, ValueError):
        why = "it needs a function drive(student, n, *stacks)"
        raise CannotCall(endings.course_fault(path, line, why)) from None
    if inspect.isgeneratorfunction(drive) or inspect.iscoroutinefunction(drive):
        why = "drive must push and pop when it is called, so it cannot use yield or async"
        raise CannotCall(endings.course_fault(path, line, why))
    return drive  # type: ignore[no-any-return]
