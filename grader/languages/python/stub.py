"""The file that a student starts from."""

from grader.core.words import Way
from grader.exercise import description
from grader.exercise.model import Exercise
from grader.exercise.terms import Expression, Term
from grader.languages.stubs import parameter_names

_BODY = '"""See README.md for the task."""\n# Your code goes here.'
_LONE_BODY = '"""See the task."""\n# Your code goes here.'


def stub(exercise: Exercise) -> str:
    task = exercise.task
    if task.stdin is not None:
        return _script(exercise)
    if not task.call:
        return _for_a_driver(exercise, f"{description.how_it_is_run(exercise)} See exercise/ for how.", _BODY)
    imports = ["from tracked_stack import Stack\n"] if task.call.stacks else []
    return "\n\n".join([*imports, *_definitions(exercise, _BODY, stack_type=": Stack"), _demo(exercise)])


def lone_stub(exercise: Exercise) -> str:
    """In Python, for where there is no README.md and no tracked_stack.py beside it, and no way to run a demo."""
    if exercise.task.stdin is not None:
        return _script(exercise)
    if not exercise.task.call:
        return _for_a_driver(exercise, description.how_it_is_run(exercise), _LONE_BODY)
    return "\n\n".join(_definitions(exercise, _LONE_BODY, stack_type=""))


def _script(exercise: Exercise) -> str:
    reading = "n = int(input())\n" if (exercise.task.stdin or "").strip() == "{n}" else ""
    return f"# {description.how_to_answer(exercise)}\n{reading}# Your code goes here.\n"


def _for_a_driver(exercise: Exercise, comment: str, body: str) -> str:
    heads = (f"class {name}:" if name[0].isupper() else f"def {name}(*arguments):" for name in exercise.task.names)
    return "\n\n".join([f"# {comment}\n", *(_block(head, body) for head in heads)])


def _demo(exercise: Exercise) -> str:
    task, case = exercise.task, exercise.demonstration
    assert task.call
    lines = [f"# This runs with `python {task.file}`. The grader makes its own call.", f"n = {case.n}"]
    if task.call.stacks:
        starts = zip(exercise.stacks, exercise.labels, case.puzzle.start, strict=True)
        lines += [f"{name} = Stack({list(items)}, {_quoted(label)})" for name, label, items in starts]
    lines.append(f"print({task.call})" if task.answer.by is Way.RETURNING else str(task.call))
    if task.answer.by is Way.STACKS:
        lines.append(f"print({', '.join(f'{_quoted(name)}, {name}' for name in exercise.stacks)})")
    return _block('if __name__ == "__main__":', "\n".join(lines))


def _definitions(exercise: Exercise, body: str, stack_type: str) -> list[str]:
    """A function or a class for each of the student's names."""
    call = exercise.task.call
    assert call

    def function(name: str, called: Expression, *first: str, result: str = "") -> str:
        return _block(f"def {name}({_parameters(exercise, called, stack_type, *first)}){result}:", body)

    functions: dict[str, str] = {}
    methods: dict[str, list[str]] = {}
    for _, callee, *_ in (calls := call.calls):
        match callee:
            case Term.ATTRIBUTE, (Term.NAME, name) | (Term.CALL, (Term.NAME, name), _, _), _:
                methods[name] = []
    for each in reversed(calls):
        callee = each[1]
        if callee[0] is Term.NAME and callee[1] in methods:
            methods[callee[1]] += [function("__init__", each, "self")] if any(each[2:]) else []
        elif callee[0] is Term.NAME:
            functions[callee[1]] = function(callee[1], each, result=_result(exercise))
        elif callee[0] is Term.ATTRIBUTE and callee[1][0] is Term.NAME:
            methods[callee[1][1]].append(f"@staticmethod\n{function(callee[2], each)}")
        elif callee[0] is Term.ATTRIBUTE and callee[1][0] is Term.CALL and callee[1][1][0] is Term.NAME:
            methods[callee[1][1][1]].append(function(callee[2], each, "self"))
    functions |= {name: _block(f"class {name}:", "\n".join(bodies)) for name, bodies in methods.items()}
    return [functions.get(name) or _block(f"class {name}:", body) for name in dict.fromkeys(call.names)]


def _parameters(exercise: Exercise, call: Expression, stack_type: str, *first: str) -> str:
    _, _, arguments, keywords = call
    named = [name for name, _ in keywords]
    types = {Term.FORMULA: ": int", Term.STACK: stack_type}
    names = parameter_names(exercise, arguments, [*first, *named])
    typed = (name + types.get(argument[0], "") for name, argument in zip(names, arguments, strict=True))
    return ", ".join([*first, *typed, *named])


def _result(exercise: Exercise) -> str:
    answer = exercise.task.answer
    return "" if answer.by is Way.RETURNING or answer.total else " -> None"


def _block(head: str, body: str) -> str:
    return "\n".join([head, *(f"    {line}".rstrip() for line in body.splitlines())]) + "\n"


def _quoted(text: str) -> str:
    return f'"{text}"' if text.isidentifier() or text.isdigit() else repr(text)
