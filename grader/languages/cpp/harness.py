"""The code around a student's file. Every name in it is reserved, so that no macro of theirs can change it."""

from collections.abc import Iterable, Iterator
from itertools import product

from grader.exercise.model import Task
from grader.exercise.terms import Expression, Term
from grader.languages.cpp.unit import RENAMED, Unit

_STACK_KINDS = ("Stacks", "Vectors", "Pointers<::__grader::Stacks>", "Pointers<::__grader::Vectors>")
_TEXT_KINDS = ("Characters", "Literals", "Strings")
_SYSTEM = ("ONLINE_JUDGE", "__linux__", "__unix__")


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


def around(unit: Unit, task: Task) -> str:
    """The file that the compiler is given."""
    lines = [f"#define {name} 1" for name in _SYSTEM]
    if unit.is_c:
        lines.append("#include <calling_c.h>")
    if unit.has_library:
        lines.append("#include <library.h>")
    lines += [f"#include <{header}>" for header in unit.early_headers]
    if unit.uses_std:
        lines.append("using namespace std;")
    for name in unit.renamed:
        lines += [f"#undef {name}", f"#define {name} {RENAMED}{name}"]
    lines += [f"#define {name} {meaning}" for name, meaning in unit.synonyms]
    lines.append(f'#include "{unit.path}"')
    if unit.has_call:
        lines.append(_in_c(unit, task) if unit.is_c else _in_cpp(task))
    return "\n".join(lines) + "\n"


def _in_cpp(task: Task) -> str:
    return f"void __grader_call() {{ {_call(task) if task.call else '::__grader::run_script(main);'} }}"


def _in_c(unit: Unit, task: Task) -> str:
    if not task.call:
        return "__attribute__((optnone, noinline)) void __grader_call(void) { __grader_run(main); }"
    arguments = list(given(task.call.tree))
    text = "__grader_text({})" if unit.passes_texts or not are_letters(arguments) else "*__grader_text({})"
    forms = [text if kind_of(each) == "text" else "__grader_number({})" for each in arguments]
    values = ", ".join(form.format(place) for place, form in enumerate(forms))
    # In brackets, the function must have been declared.
    body = f"__grader_make(({task.call.function})({values}));"
    return f'#pragma clang diagnostic error "-Wint-conversion"\nvoid __grader_call(void) {{ {body} }}'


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
