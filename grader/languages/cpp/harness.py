"""The code around a student's file. Every name in it is reserved, so that no macro of theirs can change it."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from grader.exercise.model import Task
from grader.exercise.terms import Expression, Term

_STACK_KINDS = ("Stacks", "Vectors", "Pointers<::__grader::Stacks>", "Pointers<::__grader::Vectors>")
_TEXT_KINDS = ("Characters", "Literals", "Strings")
_SCRIPT = "::__grader::run_script([](auto... __words) -> decltype(__main(__words...)) { return __main(__words...); });"
_LIBRARY_INCLUDE = re.compile(r"(?m)^[ \t]*#[ \t]*include[ \t]*(<[\w./+-]+>)").findall


class Manner(NamedTuple):
    """Ways to let pass what the grader's own set-up, or a beginner's habits, would make an error."""

    uses_std: bool
    is_in_namespace: bool = False
    """For a global such as `count`, which the library has too. This breaks `::count`, so it is not tried first."""
    compiles_main: bool = False
    standard: int = 17


def given(expression: Expression) -> Iterator[Expression]:
    """The arguments of a call, and of any call inside it, in the order in which the guest numbers them."""
    if expression[0] is Term.CALL:
        for part in (expression[1], *expression[2]):
            yield from given(part)
    elif expression[0] is Term.ATTRIBUTE:
        yield from given(expression[1])
    elif expression[0] is not Term.NAME:
        yield expression


def kind_of(argument: Expression) -> str:
    if argument[0] is Term.STACK:
        return "stack"
    return "text" if argument[0] is Term.VALUE and isinstance(argument[1], str) else "number"


def are_letters(arguments: Iterable[Expression]) -> bool:
    """Whether every text among them fits in a `char`."""
    return all(len(each[1].encode()) == 1 for each in arguments if kind_of(each) == "text")


def written(expression: Expression, arguments: Iterator[str]) -> str:
    """In C++, with these in the places of what is `given`."""
    match expression:
        case Term.CALL, callee, parts, _:
            return f"{written(callee, arguments)}({', '.join(written(part, arguments) for part in parts)})"
        case Term.ATTRIBUTE, (Term.NAME, owner), name:
            return f"{owner}::{name}"
        case Term.ATTRIBUTE, owner, name:
            return f"{written(owner, arguments)}.{name}"
        case Term.NAME, name:
            return str(name)
    return next(arguments)


def unit(path: str, texts: list[str], task: Task, manner: Manner, *, with_call: bool) -> str:
    """`texts` are the file's own, and then those that it may include."""
    lines = ["using namespace std;"] * manner.uses_std
    if manner.is_in_namespace:
        names = dict.fromkeys(name for text in texts for name in _LIBRARY_INCLUDE(text))
        lines += [f"#if __has_include({name})\n#include {name}\n#endif" for name in names]
        lines.append("namespace __student {")
    lines += ["inline int __nothing() { return 0; }", _main_macro(texts[0], task, manner), f'#include "{path}"']
    if with_call:
        lines.append(f"static void __call() {{ {_call(task) if task.call else _SCRIPT} }}")
    lines += ["}"] * manner.is_in_namespace
    if with_call:
        lines.append(f"void __grader::call_student() {{ {'::__student' * manner.is_in_namespace}::__call(); }}")
    return "\n".join(lines) + "\n"


def _main_macro(text: str, task: Task, manner: Manner) -> str:
    """Unless it is the answer, `main` becomes a template that is never used, so that not even its errors matter."""
    result = "int " * bool(re.search(r"(?m)^main[ \t]*\(", text) and not re.search(r"\b(int|void)\s+main\b", text))
    is_void = bool(re.search(r"\bvoid\s+(_t)?main\b", text))
    if manner.compiles_main or (is_void and not task.call):
        return f"#define main {result}__main"
    if is_void:
        return "#define main(...) __unused(); template <class = void> void __main(__VA_ARGS__)"
    head = "template <class = void> int" if task.call else "::__grader::Status"
    return f"#define main(...) {result}__nothing(); {head} __main(__VA_ARGS__)"


def _call(task: Task) -> str:
    assert task.call
    arguments = list(given(task.call.tree))
    call = written(task.call.tree, (f"__given.{kind_of(each)}({place})" for place, each in enumerate(arguments)))
    kinds = set(map(kind_of, arguments))
    text_kinds = _TEXT_KINDS if are_letters(arguments) else _TEXT_KINDS[1:]
    ways = product(
        _STACK_KINDS if "stack" in kinds else _STACK_KINDS[:1], text_kinds if "text" in kinds else text_kinds[:1]
    )
    choices = ", ".join(f"::__grader::Given<::__grader::{stacks}, ::__grader::{texts}>()" for stacks, texts in ways)
    return f"::__grader::call_first_that_fits([](auto __given) -> decltype({call}) {{ return {call}; }}, {choices});"
