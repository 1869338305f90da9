"""The file that a student starts from."""

from grader.exercise import description
from grader.exercise.model import Exercise
from grader.model.protocol import Expression, Term, Way

_BODY = '"""See README.md for the task."""\n# Your code goes here.'


def lone_stub(exercise: Exercise) -> str:
    """For where there is no README.md and no tracked_stack.py beside it, and no way to run a demo."""
    if not exercise.task.call:
        return stub(exercise).replace(" See exercise/ for how.", "").replace(" README.md for", "")
    return "\n\n".join(_definitions(exercise).values()).replace(": Stack", "").replace(" README.md for", "")


def stub(exercise: Exercise) -> str:
    task = exercise.task
    if task.is_cpp:
        from grader.kit import cpp_stub

        return cpp_stub.stub(exercise)
    if task.stdin is not None:
        reading = "n = int(input())\n" * (task.stdin.strip() == "{n}")
        return f"# {description.how_to_answer(exercise)}\n{reading}# Your code goes here.\n"
    if not task.call:
        pieces = [_block(f"class {name}:" if name[0].isupper() else f"def {name}(*arguments):") for name in task.names]
        return "\n\n".join([f"# {description.how_it_is_run(exercise)} See exercise/ for how.\n", *pieces])
    demo = exercise.demonstration
    has_stacks = bool(task.call.stacks)
    lines = [f"# This runs with `python {task.file}`, and never in the grader.", f"n = {demo.n}"]
    if has_stacks:
        starts = zip(exercise.stacks, exercise.labels, demo.puzzle.start, strict=True)
        lines += [f"{name} = Stack({list(items)}, {_quoted(label)})" for name, label, items in starts]
    lines.append(f"print({task.call})" if task.answer.by is Way.RETURNING else str(task.call))
    if task.answer.by is Way.STACKS:
        lines.append(f"print({', '.join(f'{_quoted(name)}, {name}' for name in exercise.stacks)})")
    pieces = [*_definitions(exercise).values(), _block('if __name__ == "__main__":', "\n".join(lines))]
    return "\n\n".join(["from tracked_stack import Stack\n"] * has_stacks + pieces)


def _definitions(exercise: Exercise) -> dict[str, str]:
    """A function or a class for each of the student's names."""
    call = exercise.task.call
    assert call
    functions: dict[str, str] = {}
    methods: dict[str, list[str]] = {}
    for _, callee, *_ in (calls := call.calls):
        match callee:
            case Term.ATTRIBUTE, (Term.NAME, name) | (Term.CALL, (Term.NAME, name), _, _), _:
                methods[name] = []
    for each in reversed(calls):
        callee = each[1]
        if callee[0] is Term.NAME and callee[1] in methods:
            methods[callee[1]] += [_block(f"def __init__({_parameters(exercise, each, 'self')}):")] * any(each[2:])
        elif callee[0] is Term.NAME:
            functions[callee[1]] = _block(f"def {callee[1]}({_parameters(exercise, each)}){_result(exercise)}:")
        elif callee[0] is Term.ATTRIBUTE and callee[1][0] is Term.NAME:
            methods[callee[1][1]].append(_block(f"@staticmethod\ndef {callee[2]}({_parameters(exercise, each)}):"))
        elif callee[0] is Term.ATTRIBUTE and callee[1][0] is Term.CALL and callee[1][1][0] is Term.NAME:
            methods[callee[1][1][1]].append(_block(f"def {callee[2]}({_parameters(exercise, each, 'self')}):"))
    functions |= {name: _block(f"class {name}:", "\n".join(bodies)) for name, bodies in methods.items()}
    return {name: functions.get(name) or _block(f"class {name}:") for name in call.names}


def _parameters(exercise: Exercise, call: Expression, *first: str) -> str:
    parameters = dict.fromkeys(first, "")
    for place, argument in enumerate(call[2], 1):
        name, kind = f"argument{place}", ""
        if argument[0] is Term.FORMULA and "n" in argument[1]:
            name, kind = "n", ": int"
        elif argument[0] is Term.STACK:
            name, kind = exercise.stacks[argument[1]], ": Stack"
        elif argument[0] is Term.VALUE and str(argument[1]) in exercise.labels:
            name = exercise.stacks[exercise.labels.index(str(argument[1]))]
        parameters[f"{name}{place}" if name in parameters or name in dict(call[3]) else name] = kind
    return ", ".join([*map("".join, parameters.items()), *dict(call[3])])


def _result(exercise: Exercise) -> str:
    answer = exercise.task.answer
    return "" if answer.by is Way.RETURNING or answer.total else " -> None"


def _block(head: str, body: str = _BODY) -> str:
    return "\n".join([head, *(f"    {line}".rstrip() for line in body.splitlines())]) + "\n"


def _quoted(text: str) -> str:
    return f'"{text}"' if text.isidentifier() or text.isdigit() else repr(text)
