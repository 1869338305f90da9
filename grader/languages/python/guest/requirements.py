"""Says which requirements a call missed, judging only the code that it used."""

import ast
from collections.abc import Iterator

from grader.core.protocol import Requirement

from . import parsing
from .loader import Source
from .tracing import Tracer

_LOOPS = (ast.For, ast.AsyncFor, ast.While, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_ALWAYS_ALLOWED = ("__future__", "tracked_stack")

Miss = tuple[Requirement, str | None, int]


def missed(source: Source, tracer: Tracer, moved_recursively: bool, moves: int, has_returned: bool) -> list[Miss]:
    misses: list[Miss] = []
    # An inner call handles about half of the moves. A decoy that counts down beside a loop handles none.
    does_the_work = moved_recursively or 4 * tracer.gathered_recursively >= max(moves, 1)
    if not (tracer.first_recursion and (does_the_work or not has_returned)):
        misses.append((Requirement.RECURSION, None, 0))
    if tracer.first_recursion:
        misses.append((Requirement.NO_RECURSION, *tracer.first_recursion))
    used = sorted(_used(source, tracer), key=lambda pair: (pair[0], getattr(pair[1], "lineno", 0)), reverse=True)
    for path, node in used:
        if isinstance(node, _LOOPS):
            misses.append((Requirement.NO_LOOPS, path, node.lineno))
        elif isinstance(node, ast.Import | ast.ImportFrom | ast.Name) and _imports_a_library(source, node):
            misses.append((Requirement.NO_IMPORTS, path, node.lineno))
    return list({miss[0]: miss for miss in misses}.values())


def _imports_a_library(source: Source, node: ast.Import | ast.ImportFrom | ast.Name) -> bool:
    if isinstance(node, ast.Name):
        return node.id == "__import__"
    modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
    return any(name and name not in _ALWAYS_ALLOWED and not source.locate(name) for name in modules)


def _used(source: Source, tracer: Tracer) -> Iterator[tuple[str, ast.AST]]:
    """The nodes of each function that ran, and of the top-level statements that make the globals that those use."""
    for path in {code.co_filename for code in tracer.entered}:
        top = [statement.node for statement in source.parsed(path).statements]
        codes = [code for code in tracer.entered if code.co_filename == path]
        ran = {(code.co_name, code.co_firstlineno) for code in codes}
        nodes: list[ast.AST] = []
        wanted = {name for code in codes for name in code.co_names}
        if any(code.co_name == "<module>" for code in codes) and path == source.entry:
            nodes += (node for each in top if not isinstance(each, ast.Import | ast.ImportFrom) for node in _own(each))
        for node in (node for each in top for node in ast.walk(each)):
            if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
                decorators = getattr(node, "decorator_list", [])
                if (getattr(node, "name", "<lambda>"), min(each.lineno for each in (node, *decorators))) in ran:
                    body = node.body if isinstance(node.body, list) else [node.body]
                    nodes += (inner for each in (*body, *decorators, *node.args.defaults) for inner in _own(each))
                    wanted |= {name for each in (*decorators, *node.args.defaults) for name in _loaded(each)}
        wanted &= {node.id for node in nodes if isinstance(node, ast.Name)}
        defined = set().union(*map(parsing.bound_names, top))
        wanted |= {"*"} if (wanted - defined) & tracer.entered[codes[0]].keys() else set()
        for statement in reversed(top):
            if parsing.bound_names(statement) & wanted and not parsing.is_main_guard(statement):
                own = list(_own(statement))
                nodes += own
                wanted |= {node.id for node in own if isinstance(node, ast.Name)}
        yield from ((path, node) for node in nodes)


def _own(node: ast.AST) -> Iterator[ast.AST]:
    """Without the functions and classes that are defined in it."""
    if not isinstance(node, _SCOPES):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _own(child)


def _loaded(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
