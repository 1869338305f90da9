"""Tells whether code can change nothing that outlives a case. Only then may the next case have the same instance.

It goes by lists of what is allowed. Anything else gets a new instance for each case, which only costs time.
"""

import ast
import builtins
import io
import sys
from collections.abc import Callable
from opcode import opmap

from .parsing import Compiled
from .stack import Stack
from .syntax import nested, with_inner_statements

# The public functions and classes of these keep no state, or none that is not reset for each case.
_STATELESS_MODULES = {
    *("__future__", "bisect", "collections", "collections.abc", "copy", "dataclasses", "enum", "functools", "heapq"),
    *("itertools", "math", "operator", "queue", "random", "string", "time", "tracked_stack", "typing"),
}
# Of these modules, only the names that are listed.
_HARMLESS_NAMES = {
    "os": {"name", "system", "linesep"},
    "sys": {"argv", "exit", "getrecursionlimit", "maxsize", "setrecursionlimit", "stderr", "stdin", "stdout"},
}
_HARMLESS_OF_A_STREAM = {"buffer", "flush", "name", "read", "readline", "readlines", "write", "writelines"}
_HARMLESS_BUILTINS = {
    *("abs", "all", "any", "bin", "bool", "breakpoint", "bytearray", "bytes", "callable", "chr", "classmethod", "dict"),
    *("divmod", "enumerate", "exit", "filter", "float", "format", "frozenset", "hasattr", "hash", "hex", "id", "input"),
    *("int", "isinstance", "issubclass", "iter", "len", "list", "map", "max", "min", "next", "object", "oct", "ord"),
    *("pow", "print", "property", "quit", "range", "repr", "reversed", "round", "set", "slice", "sorted"),
    *("staticmethod", "str", "sum", "super", "tuple", "type", "zip"),
    *(name for name in vars(builtins) if name[0].isupper()),  # The exceptions, and NotImplemented.
}
_HARMLESS_SPECIAL_NAMES = {
    *("__all__", "__author__", "__classcell__", "__classdict__", "__classdictcell__", "__annotate_func__", "__doc__"),
    *("__annotate__", "__conditional_annotations__", "__firstlineno__", "__module__", "__name__", "__qualname__"),
    *("__slots__", "__static_attributes__", "__init__", "__bool__", "__call__", "__contains__", "__eq__", "__lt__"),
    *("__getitem__", "__hash__", "__iter__", "__len__", "__next__", "__repr__", "__setitem__", "__str__"),
}
_NOT_ALLOWED_ANYWHERE = {
    *(vars(builtins).keys() - _HARMLESS_BUILTINS - _HARMLESS_SPECIAL_NAMES - {"_"}),
    *(name for name in dir(io.TextIOWrapper) if name not in _HARMLESS_OF_A_STREAM and not name.startswith("__")),
    *(name for name in Stack.__slots__ if name.startswith("_")),
    "open",
}
_GIVE_A_SHARED_OBJECT = {"type", "exit", "quit"}
_ORDER_BY_ADDRESS = {"set", "frozenset", "id", "hash"}
_SETS_AN_ATTRIBUTE = {opmap["STORE_ATTR"], opmap["DELETE_ATTR"]}


def is_harmless(statements: list[Compiled], is_own_module: Callable[[str], bool]) -> bool:
    codes = list(nested([statement.code for statement in statements]))
    names = {name for code in codes for name in code.co_names}
    operations = {operation for code in codes for operation in code.co_code[::2]}
    if not all(map(_is_harmless_name, names)):
        return False

    has_imports = opmap["IMPORT_NAME"] in operations
    nodes = [statement.node for statement in statements] if has_imports else []
    libraries = [name for name in _imported(nodes) if name in sys.stdlib_module_names or not is_own_module(name)]
    if not all(_is_harmless_use(module, names) for module in libraries):
        return False
    if any(map(_is_private, names)) and _uses_private_attribute(nodes):
        return False

    holds_shared_object = has_imports or names & _GIVE_A_SHARED_OBJECT
    if holds_shared_object and operations & _SETS_AN_ATTRIBUTE:
        return False

    # A set of objects is in the order of their addresses, and those depend on what ran before.
    makes_objects = opmap["LOAD_BUILD_CLASS"] in operations or "object" in names
    orders_by_address = opmap["BUILD_SET"] in operations or names & _ORDER_BY_ADDRESS
    return not (makes_objects and orders_by_address)


def _is_harmless_name(name: str) -> bool:
    if name.startswith("__") and name.endswith("__"):
        return name in _HARMLESS_SPECIAL_NAMES or name == "__future__"
    return name not in _NOT_ALLOWED_ANYWHERE and not name.endswith("_frame")


def _is_private(name: str) -> bool:
    return name.startswith("_") and name not in _HARMLESS_SPECIAL_NAMES


def _uses_private_attribute(nodes: list[ast.stmt]) -> bool:
    parts = (part for node in nodes for part in ast.walk(node))
    return any(isinstance(part, ast.Attribute) and _is_private(part.attr) for part in parts)


def _imported(nodes: list[ast.stmt]) -> set[str]:
    modules = set()
    for node in with_inner_statements(nodes):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            modules.add(node.module)
    return modules


def _is_harmless_use(module: str, names: set[str]) -> bool:
    """Any name in the file might be looked up in the module."""
    if module not in _STATELESS_MODULES and module not in _HARMLESS_NAMES:
        return module.partition(".")[0] not in sys.stdlib_module_names and module not in sys.modules
    contents = vars(__import__(module, fromlist=["_"]))
    used = names & contents.keys() - _HARMLESS_SPECIAL_NAMES
    if module in _HARMLESS_NAMES:
        return used <= _HARMLESS_NAMES[module]
    return all(not _is_private(name) and _is_function_or_constant(contents[name]) for name in used)


def _is_function_or_constant(value: object) -> bool:
    return callable(value) or isinstance(value, int | float | str) or type(value).__module__ == "__future__"
