"""Tells whether a student's code could change something that outlives a case. If so, each case gets a new instance.

It errs on the side of yes, which only costs time.
"""

import re
import sys
from collections.abc import Iterator
from opcode import opmap
from types import CodeType

_IMPORT, _STORE, _DELETE = opmap["IMPORT_NAME"], opmap["STORE_ATTR"], opmap["DELETE_ATTR"]
_CLASS, _SET = opmap["LOAD_BUILD_CLASS"], opmap["BUILD_SET"]
_BY_ADDRESS = {"set", "frozenset", "id", "hash"}
# Using these changes nothing in them, or nothing that is not reset for each case.
_STATELESS = {
    *("__future__", "bisect", "collections", "collections.abc", "copy", "dataclasses", "enum", "functools", "heapq"),
    *("itertools", "math", "os", "queue", "random", "string", "sys", "time", "tracked_stack", "typing"),
    "IPython.display",
}
_REACHES_OUT = re.compile(
    r"__(builtins|class|closure|dict|func|globals|import|loader|self|setattr|spec|subclasses)__|_getframe|_recorder"
    r"|(get|set|del)attr|vars|globals|eval|exec|modules|(meta_)?path\w*|environ|register|reconfigure|set_?(?!rec|def)\w+"
).fullmatch
_SHARED_BUILTINS = {"type", "exit", "quit", "help", "open", "display"}


def shares_state(statements: list[CodeType]) -> bool:
    sets_attribute = holds_shared_object = makes_objects = orders_by_address = False
    for code in nested(statements):
        operations, names = code.co_code[::2], code.co_names
        imported = set(filter(_is_library, names)) if _IMPORT in operations else set()
        if not _STATELESS.issuperset(imported) or any(map(_REACHES_OUT, names)):
            return True
        sets_attribute |= _STORE in operations or _DELETE in operations
        # A set of objects is in the order of their addresses, and those depend on what ran before.
        makes_objects |= _CLASS in operations or "object" in names
        orders_by_address |= _SET in operations or not _BY_ADDRESS.isdisjoint(names)
        holds_shared_object |= _IMPORT in operations or not _SHARED_BUILTINS.isdisjoint(names)
    return (sets_attribute and holds_shared_object) or (makes_objects and orders_by_address)


def _is_library(name: str) -> bool:
    return name in sys.modules or name.partition(".")[0] in sys.stdlib_module_names


def nested(codes: list[CodeType]) -> Iterator[CodeType]:
    for code in codes:
        yield code
        yield from nested([constant for constant in code.co_consts if type(constant) is CodeType])
