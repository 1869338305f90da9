"""A driver that runs in the sandbox, and prints what a model solution defines, outermost function first."""

import ast
import inspect
import json
import re
import sys
from typing import Any

_MOST_CHARACTERS = 1900  # Only the end of what is printed comes back.


def drive(student: Any, n: int, *stacks: object) -> None:
    tree = ast.parse(inspect.getsource(sys.modules[student.__name__]))
    functions = [(node.name, node, 0) for node in tree.body if isinstance(node, ast.FunctionDef)]
    for owner in (node for node in tree.body if isinstance(node, ast.ClassDef)):
        for method in (node for node in owner.body if isinstance(node, ast.FunctionDef) and node.name[:2] != "__"):
            is_static = "staticmethod" in map(ast.unparse, method.decorator_list)
            functions.append((f"{owner.name}().{method.name}", method, 0 if is_static else 1))
    callers = {
        node.name: [other for _, other, _ in functions if other is not node and _calls(other, node.name)]
        for _, node, _ in functions
    }
    top = [node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)]
    unguarded = [node for node in top if not (isinstance(node, ast.If) and "__main__" in ast.dump(node.test))]
    mains = [node for _, node, _ in functions if not node.args.args]
    described = []
    for callee, node, skipped in sorted(functions, key=lambda each: len(callers[each[1].name])):
        arguments = node.args
        named = zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        positional = [each.arg for each in (*arguments.posonlyargs, *arguments.args)][skipped:]
        demos = [call for each in (*top, *mains) for call in _calls(each, node.name)]
        described.append(
            {
                "callee": callee,
                "positional": positional,
                "required": max(0, len(positional) - len(arguments.defaults)),
                "keywords": [each.arg for each, default in named if not default],
                "demo": [*map(ast.unparse, demos[0].args), *map(ast.unparse, demos[0].keywords)] if demos else [],
            }
        )
    outline = {"functions": described, "is_script": _reads(unguarded, mains), "reads": _reads(tree.body, [])}
    while len(text := json.dumps(outline, separators=(",", ":"))) > _MOST_CHARACTERS:
        described.pop()
    print(f"\n{text}")


def _calls(within: ast.AST, name: str) -> list[ast.Call]:
    calls = (node for node in ast.walk(within) if isinstance(node, ast.Call))
    return [call for call in calls if getattr(call.func, "id", getattr(call.func, "attr", None)) == name]


def _reads(statements: list[Any], functions: list[ast.FunctionDef]) -> bool:
    called = [function for function in functions if any(_calls(each, function.name) for each in statements)]
    return any(re.search(r"\binput\(|\bstdin\b", ast.unparse(each)) for each in (*statements, *called))
