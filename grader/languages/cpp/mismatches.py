"""Names that two objects take for different things. WebAssembly's linker minds that, as no ordinary one does."""

import re
from typing import NamedTuple

from grader.languages.cpp.compiling import Compilation, Symbols
from grader.languages.cpp.unit import RENAMED, Unit, path_of

_MISMATCH = re.compile(r"(?:signature|symbol type) mismatch: (.+)((?:\n>>> .*)+)")
_SIDE = re.compile(r">>> defined as (?:\((.*)\) -> )?(\w+) in (?:/build/(\d+)\.o)?")
_TYPES = {"i32": "int", "i64": "long long", "f32": "float", "f64": "double", "void": "void"}


class _Side(NamedTuple):
    """What one object takes a function for."""

    parameters: list[str]
    result: str
    number: int | None
    """Of the student's object, or None for the library."""


def names(said: str) -> list[str]:
    return [name for name, _ in _MISMATCH.findall(said)]


def resolved(said: str, objects: list[Compilation], symbols: list[Symbols]) -> list[Unit]:
    """The units to compile in the place of these objects."""
    units = [each.unit for each in objects]
    adapters = {}
    for name, places in _MISMATCH.findall(said):
        sides = [_side(*each) for each in _SIDE.findall(places)]
        callers = [each for each in sides if each.number is not None and name not in symbols[each.number].defined]
        others = [each for each in sides if each not in callers]
        if not callers and any(each.number is None for each in others):
            # The student has a `read` or a `link` of their own, and the library must keep its.
            units = [unit._replace(renamed=(*unit.renamed, name)) for unit in units]
        elif len(callers) == len(others) == 1 and callers[0].result and others[0].result and name.isidentifier():
            # As in C, when a function is called with no declaration.
            number = callers[0].number or 0
            units[number] = units[number]._replace(renamed=(*units[number].renamed, name))
            adapters[name] = _adapter(name, callers[0], others[0])
    path = path_of("__adapters.c")
    return [*units, Unit(path, {path: "".join(adapters.values()).encode()}, is_c=True)]


def _side(parameters: str, result: str, number: str) -> _Side:
    types = [_TYPES.get(each, "int") for each in parameters.split(", ") if each]
    return _Side(types, _TYPES.get(result, ""), int(number) if number else None)


def _adapter(name: str, called_as: _Side, defined_as: _Side) -> str:
    """A function of the type that is called, which calls the one that is defined."""
    parameters = ", ".join(f"{kind} p{place}" for place, kind in enumerate(called_as.parameters))
    given = (f"p{place}" if place < len(called_as.parameters) else "0" for place in range(len(defined_as.parameters)))
    call = f"{name}({', '.join(given)})"
    body = f"return {call};"
    if "void" in (called_as.result, defined_as.result):
        body = f"{call};" if called_as.result == "void" else f"{call}; return 0;"
    declaration = f"{defined_as.result} {name}({', '.join(defined_as.parameters) or 'void'});"
    return f"{declaration}\n{called_as.result} {RENAMED}{name}({parameters or 'void'}) {{ {body} }}\n"
