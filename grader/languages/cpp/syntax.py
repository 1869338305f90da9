"""The student's functions, from the syntax tree that clang writes as JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from grader.common.text import printable
from grader.core.program import Place
from grader.languages.cpp.unit import RENAMED

Node = dict[str, Any]

_FUNCTIONS = ("FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXDestructorDecl", "CXXConversionDecl")
_CLASSES = ("CXXRecordDecl", "ClassTemplateSpecializationDecl")
_WRAPPERS = ("ImplicitCastExpr", "ParenExpr", "CXXConstructExpr", "MaterializeTemporaryExpr", "CXXBindTemporaryExpr")
_STACK = re.compile(r"(const )?(std::)?(stack|vector)<int[>,][^*&]*&?").fullmatch
PUSHES, POPS, TOPS = ("push", "push_back", "emplace", "emplace_back"), ("pop", "pop_back"), ("top", "back")


class Declaration(NamedTuple):
    """Of one parameter."""

    name: str
    type: str
    is_stack: bool

    @property
    def is_copied(self) -> bool:
        return self.is_stack and not self.type.endswith("&")


class Definition(NamedTuple):
    """Of one function."""

    name: str
    owner: str
    """Its class."""
    place: Place
    parameters: tuple[Declaration, ...]
    returns: str
    is_constant: bool
    """Whether it may be run while compiling."""
    is_public: bool
    is_in_namespace: bool
    body: Node


class _Scope(NamedTuple):
    owner: str = ""
    variable: str = ""
    """The one that is being declared, by whose name a lambda is known."""
    is_public: bool = True
    is_in_namespace: bool = False


class SyntaxTree:
    def __init__(self, trees: list[bytes], sources: Mapping[str, bytes], names: Mapping[str, str]) -> None:
        """`sources` are by name, and `names` says which of them is at each of the compiler's paths."""
        self.sources = sources
        self.declared: dict[str, Place] = {}
        """Where each name is first declared."""
        self._classes: dict[str, str] = {}
        found: dict[tuple[str, int], Definition] = {}
        for tree in filter(None, trees):
            # Of a template, the last is one whose types are known.
            found |= dict(self._functions(_parsed(tree, names), _Scope()))
        self.functions = list(found.values())

    def line_of(self, file: str, offset: int) -> int:
        return self.sources[file].count(b"\n", 0, offset) + 1

    def text_of(self, node: Node, file: str) -> str:
        """Empty if a macro has a part in either end."""
        start, end = span_of(node, file) or (0, 0)
        return self.sources[file][start:end].decode(errors="replace")

    def named(self, name: str) -> list[Definition]:
        return [each for each in self.functions if each.name == name]

    def reached_from(self, start: Definition) -> list[Definition]:
        reached = [start]
        for function in reached:
            called = {callee(node) for node in walk(function.body)}
            reached += [each for each in self.functions if each.name in called and not any(each is r for r in reached)]
        return reached

    def _functions(self, node: Node, scope: _Scope) -> Iterator[tuple[tuple[str, int], Definition]]:
        """Each with its file and the offset of its body."""
        kind, name = node.get("kind"), node.get("name", "").removeprefix(RENAMED)
        if kind in (*_FUNCTIONS, *_CLASSES, "VarDecl") and (place := self._place_of(node)):
            self.declared.setdefault(name, place)
        if kind in _FUNCTIONS and (function := self._definition(node, name, scope)):
            yield (function.place.file, function.body["range"]["begin"]["offset"]), function
        if kind in _CLASSES:
            self._classes[node["id"]] = name
            scope = scope._replace(owner=name, is_public=node.get("tagUsed") != "class")
        elif kind == "VarDecl":
            scope = scope._replace(variable=name)
        elif kind == "NamespaceDecl" and name:
            scope = scope._replace(is_in_namespace=True)
        for part in node.get("inner", ()):
            if part.get("kind") == "AccessSpecDecl":
                scope = scope._replace(is_public=part["access"] == "public")
            yield from self._functions(part, scope)

    def _place_of(self, node: Node) -> Place | None:
        location = node.get("loc", {})
        location = location.get("expansionLoc", location)
        file = location.get("file")
        is_written = file in self.sources and not node.get("isImplicit")
        return Place(file, self.line_of(file, location["offset"])) if is_written else None

    def _definition(self, node: Node, name: str, scope: _Scope) -> Definition | None:
        parts = node.get("inner", ())
        body = next((part for part in parts if part.get("kind") == "CompoundStmt"), None)
        if not body or node.get("isImplicit"):
            return None
        opening = body["range"]["begin"]
        file = opening.get("file")
        if file not in self.sources or not self.sources[file].startswith(b"{", opening["offset"]):
            return None
        owner = self._classes.get(node.get("parentDeclContextId", ""), scope.owner)
        is_lambda = name == "operator()" and not owner
        shown = printable((scope.variable or "lambda") if is_lambda else name)
        place = self._place_of(node)
        if not place or place.file != file:
            place = Place(file, self.line_of(file, opening["offset"]))
        returns = node["type"]["qualType"].partition("(")[0].strip()
        is_constant = bool(node.get("constexpr")) and not is_lambda
        parameters = _parameters(parts, body)
        return Definition(
            shown, owner, place, parameters, returns, is_constant, scope.is_public, scope.is_in_namespace, body
        )


def _parsed(tree: bytes, names: Mapping[str, str]) -> Node:
    file = None

    def with_file(node: Node) -> Node:
        """A location names its file only when that differs from the one before."""
        nonlocal file
        if "offset" in node and "tokLen" in node:
            node["file"] = file = names.get(node["file"]) if "file" in node else file
        return node

    root: Node = json.loads(tree.decode(errors="replace"), object_hook=with_file)
    return root


def _parameters(parts: list[Node], body: Node) -> tuple[Declaration, ...]:
    # Only a use of a parameter says what a typedef behind its & stands for.
    used = {
        variable(node): node["type"].get("desugaredQualType", "")
        for node in walk(body)
        if node.get("kind") == "DeclRefExpr"
    }
    declared = ((part.get("name", ""), part["type"]["qualType"]) for part in parts if part.get("kind") == "ParmVarDecl")
    return tuple(Declaration(name, kind, bool(_STACK(kind) or _STACK(used.get(name, "")))) for name, kind in declared)


def walk(node: Node) -> Iterator[Node]:
    """Outermost first, and not into a function that is written inside it."""
    yield node
    if node.get("kind") not in ("LambdaExpr", "CXXRecordDecl"):
        for part in node.get("inner", ()):
            yield from walk(part)


def bare(node: Node) -> Node:
    while node.get("kind") in (*_WRAPPERS, "ExprWithCleanups") and len(node.get("inner", ())) == 1:
        node = node["inner"][0]
    return node


def variable(node: Node) -> str | None:
    """The parameter that it is."""
    declared = bare(node).get("referencedDecl", {})
    return declared.get("name") if declared.get("kind") == "ParmVarDecl" else None


def callee(node: Node) -> str | None:
    if node.get("kind") not in ("CallExpr", "CXXMemberCallExpr") and not _calls_an_object(node):
        return None
    function = bare(node["inner"][_calls_an_object(node)])
    name: str | None = function.get("referencedDecl", function).get("name")
    return name and name.removeprefix(RENAMED)


def calls(node: Node, name: str) -> bool:
    return any(callee(each) == name for each in walk(node))


def arguments(call: Node) -> list[Node]:
    return list(call["inner"][1 + _calls_an_object(call) :])


def _calls_an_object(node: Node) -> bool:
    """Such as a lambda, which is known by its variable's name."""
    is_operator = node.get("kind") == "CXXOperatorCallExpr"
    return is_operator and bare(node["inner"][0]).get("referencedDecl", {}).get("name") == "operator()"


def receivers(node: Node, members: tuple[str, ...]) -> set[str]:
    """The parameters on which it calls any of these members."""
    used = (each for each in walk(node) if each.get("kind") == "MemberExpr" and each.get("name") in members)
    return {name for each in used if (name := variable(each["inner"][0]))}


def start_of(node: Node, file: str) -> int | None:
    """Where it, or the macro that it comes from, is written."""
    begin = node.get("range", {}).get("begin", {})
    begin = begin.get("expansionLoc", begin)
    return int(begin["offset"]) if begin.get("file") == file else None


def span_of(node: Node, file: str) -> tuple[int, int] | None:
    """None if a macro has a part in either end."""
    begin, end = (node.get("range", {}).get(key, {}) for key in ("begin", "end"))
    return (begin["offset"], end["offset"] + end["tokLen"]) if begin.get("file") == end.get("file") == file else None
