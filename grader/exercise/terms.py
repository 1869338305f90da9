"""An exercise's call as plain data, which the host sends and a guest evaluates."""

from typing import Any

from grader.core.words import Word


class Term(Word):
    """The first element of an Expression, and what follows it."""

    CALL = "call"  # The callee, the arguments, and (keyword, argument) pairs.
    ATTRIBUTE = "attribute"  # An expression, and a name.
    NAME = "name"
    STACK = "stack"  # Its number.
    VALUE = "value"
    LIST = "list"
    TUPLE = "tuple"
    DICT = "dict"  # The keys, and the values.
    FORMULA = "formula"  # The host makes it a value before sending it.


Expression = tuple[Any, ...]
