"""The C or C++ file that a student starts from. It builds with an ordinary compiler too."""

import json

from grader.core.words import Way
from grader.exercise import description
from grader.exercise.answers import RETURNED
from grader.exercise.languages import C, is_header
from grader.exercise.model import Exercise
from grader.exercise.terms import Expression, Term
from grader.languages.cpp.harness import are_letters, given, kind_of, written
from grader.languages.stubs import parameter_names

_HEAD = "#include <iostream>\n#include <stack>\n#include <string>\n{includes}using namespace std;\n"
_HEAD_IN_C = "#include <stdio.h>\n{includes}"
_BODY = "    // Your code goes here.\n"
_RESERVED = {"auto", "default", "delete", "do", "goto", "long", "new", "short", "stack", "this", "union", "using"}


def stub(exercise: Exercise) -> str:
    task = exercise.task
    headers = [each.name for each in task.provides if is_header(each.name)]
    is_c = task.language == C
    head = (_HEAD_IN_C if is_c else _HEAD).format(includes="".join(f'#include "{name}"\n' for name in headers))
    if not task.call and any(exercise.seems_answered_in(each.text) for each in task.provides):
        return f"{head}\n// The course provides main. Write what it calls: see README.md for the task.\n"
    if not task.call:
        reading = ""
        if (task.stdin or "").strip() == "{n}":
            reading = '    int n;\n    scanf("%d", &n);\n' if is_c else "    int n;\n    cin >> n;\n"
        return f"{head}\n// {description.how_to_answer(exercise)}\nint main() {{\n{reading}{_BODY}}}\n"
    return "\n".join([head, _definition(exercise), _demo(exercise)])


def _definition(exercise: Exercise) -> str:
    task = exercise.task
    assert task.call
    is_counting = task.answer.total == RETURNED
    _, callee, arguments, _ = task.call.tree
    result, body = ("int", f"{_BODY}    return 0;\n") if is_counting else ("void", _BODY)
    function = f"{result} {task.call.function}({_parameters(exercise, arguments)}) {{\n{body}}}\n"
    if callee[0] is Term.NAME:
        return f"// See README.md for the task.\n{function}"
    owner, members = task.names[0], ["static " * (callee[1][0] is Term.NAME) + function]
    if callee[1][0] is Term.CALL and callee[1][2]:
        members.insert(0, f"{owner}({_parameters(exercise, callee[1][2])}) {{\n{_BODY}}}\n")
    inside = "".join(f"    {line}".rstrip() + "\n" for line in "\n".join(members).splitlines())
    return f"// See README.md for the task.\nclass {owner} {{\npublic:\n{inside}}};\n"


def _parameters(exercise: Exercise, arguments: tuple[Expression, ...]) -> str:
    assert exercise.task.call
    text_type = "const char*" if exercise.task.language == C else "string"
    if are_letters(given(exercise.task.call.tree)):
        text_type = "char"
    types = {"stack": "stack<int>&", "number": "int", "text": text_type}
    names = parameter_names(exercise, arguments, _RESERVED)
    return ", ".join(f"{types[kind_of(argument)]} {name}" for name, argument in zip(names, arguments, strict=True))


def _demo(exercise: Exercise) -> str:
    task, case = exercise.task, exercise.demonstration
    assert task.call
    arguments = list(given(call := task.call.for_size(case.n)))
    literals = (_literal(each, as_char=are_letters(arguments)) for each in arguments)
    lines = []
    if task.call.stacks:
        lines.append(f"stack<int> stacks[{len(exercise.stacks)}];  // {', '.join(exercise.stacks)}")
        piles = ((place, ", ".join(map(str, pile))) for place, pile in enumerate(case.puzzle.start) if pile)
        lines += [f"for (int item : {{{items}}}) stacks[{place}].push(item);" for place, items in piles]
    lines.append(f"{written(call, literals)};")
    if task.answer.by is Way.STACKS:
        lines += [
            "for (stack<int>& each : stacks) {",
            '    cout << "top first:";',
            '    for (; !each.empty(); each.pop()) cout << " " << each.top();',
            "    cout << endl;",
            "}",
        ]
    body = "".join(f"    {line}\n" for line in lines)
    return f"// This runs when you build the file yourself, and never in the grader.\nint main() {{\n{body}}}\n"


def _literal(argument: Expression, *, as_char: bool) -> str:
    value = argument[1]
    if argument[0] is Term.STACK:
        return f"stacks[{value}]"
    if not isinstance(value, str):
        return str(int(value))  # It may be True or False.
    if as_char:
        return r"'\''" if value == "'" else repr(value)
    return json.dumps(value, ensure_ascii=False)
