"""A copy of the student's code that says, as it runs, which call and which statement it is in. It earns nothing.

Text is only ever inserted, and never a new line, so every mistake here shows as a copy that does not compile.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from grader.core.program import Place
from grader.languages.cpp.syntax import Definition, Node, SyntaxTree, bare, span_of, start_of
from grader.languages.cpp.unit import spliced

MOST_SHOWN = 6
LOOPS = ("WhileStmt", "ForStmt", "DoStmt", "CXXForRangeStmt")
_LABELS = ("CaseStmt", "DefaultStmt", "LabelStmt")


class Stage(IntEnum):
    """The order of several insertions at one offset."""

    CLOSING, MARKING, EDITING, OPENING = range(4)


class Site(NamedTuple):
    """A statement, or the start of a function."""

    number: int
    function: int
    place: Place
    node: Node
    start: int
    guard: "Site | None"
    """The `if` or loop that it is in."""

    @property
    def is_expression(self) -> bool:
        return not self.node["kind"].endswith("Stmt")

    @property
    def is_simple(self) -> bool:
        """Whether it is an expression, a declaration or a `return`."""
        return self.is_expression or self.node["kind"] in ("DeclStmt", "ReturnStmt")


class Rewriter:
    def __init__(self, tree: SyntaxTree, *, has_c: bool) -> None:
        self.tree = tree
        self.has_c = has_c
        self.sites: list[Site] = []
        self.blocks: list[tuple[int, Node, list[Site]]] = []
        """Each with the number of its function."""
        self._insertions: dict[str, list[tuple[int, int, int, str]]] = defaultdict(list)
        self._taken: set[tuple[str, int]] = set()
        for number, function in enumerate(tree.functions):
            if not function.is_constant:
                self._function(number, function)

    def texts(self) -> dict[str, str]:
        texts = {}
        for file, insertions in self._insertions.items():
            changes = ((offset, offset, text) for offset, _, _, text in sorted(insertions))
            texts[file] = spliced(self.tree.sources[file], changes).decode(errors="replace")
        return texts

    def before(self, file: str, offset: int, text: str, stage: Stage = Stage.EDITING) -> None:
        self._insertions[file].append((offset, stage, len(self._insertions[file]), text))

    def around(self, file: str, span: tuple[int, int], opening: str, closing: str) -> None:
        """The outer of two must be given first."""
        self.before(file, span[0], opening, Stage.OPENING)
        self._insertions[file].append((span[1], Stage.CLOSING, -len(self._insertions[file]), closing))

    def _site(self, function: int, place: Place, node: Node, start: int, guard: Site | None) -> Site:
        self.sites.append(Site(len(self.sites), function, place, node, start, guard))
        return self.sites[-1]

    def _function(self, number: int, function: Definition) -> None:
        start = function.body["range"]["begin"]["offset"]
        site = self._site(number, function.place, function.body, start, None)
        names = [each.name for each in function.parameters]
        shown = [name for name in names if name and names.count(name) == 1][:MOST_SHOWN]
        added = "".join(f"__grader_add({name}); " for name in shown)
        self.before(
            function.place.file,
            start + 1,
            f"__grader_enter({number}, {site.number}); {added}",
            Stage.CLOSING,
        )
        self._statement(number, function.body, False, None)

    def _statement(self, function: int, node: Node, is_in_block: bool, guard: Site | None) -> Site | None:
        kind, file = node.get("kind"), self.tree.functions[function].place.file
        if kind in _LABELS:
            return self._statement(function, node["inner"][-1], is_in_block, guard)
        if kind == "CompoundStmt":
            if span_of(node, file):
                sites = [self._statement(function, each, True, guard) for each in node.get("inner", ())]
                self.blocks.append((function, node, [site for site in sites if site]))
            return None
        start, site = start_of(node, file), None
        # A macro may stand for several statements, which all begin where it does.
        if start is not None and (file, start) not in self._taken:
            self._taken.add((file, start))
            site = self._site(function, Place(file, self.tree.line_of(file, start)), node, start, guard)
            mark = f"__grader_at({site.number})"
            self.before(file, start, f"{mark}; " if is_in_block else f"if ({mark}) {{}} else ", Stage.MARKING)
            if kind in LOOPS:
                self._mark_each_turn(node, file, start, mark)
        for inner in _inner_statements(node):
            self._statement(function, inner, False, site or guard)
        return site

    def _mark_each_turn(self, loop: Node, file: str, start: int, mark: str) -> None:
        if span := span_of(condition_of(loop), file):
            self.around(file, span, f"({mark}, (", "))")
        elif (body := start_of(next(_inner_statements(loop)), file)) and body != start:
            self.before(file, body, f"if ({mark}) {{}} else ", Stage.MARKING)


def is_loop(node: Node) -> bool:
    """A macro's `do { ... } while (0)` is none."""
    return node["kind"] in LOOPS and not (
        node["kind"] == "DoStmt" and bare(node["inner"][1]).get("value") in ("0", False)
    )


def condition_of(node: Node) -> Node:
    """Empty if it has none, or declares a variable there."""
    kind, parts = node.get("kind"), node.get("inner", [])
    if node.get("hasVar") or node.get("isConstexpr") or (kind == "ForStmt" and parts[1]):
        return {}
    places = {"IfStmt": -3 if node.get("hasElse") else -2, "WhileStmt": -2, "ForStmt": 2, "DoStmt": 1}
    return parts[places[kind]] if kind in places else {}


def _inner_statements(node: Node) -> Iterator[Node]:
    kind, parts = node.get("kind"), node.get("inner", [])
    if kind == "IfStmt":
        yield from parts[-2 if node.get("hasElse") else -1 :]
    elif kind == "DoStmt":
        yield parts[0]
    elif kind in (*LOOPS, "SwitchStmt"):
        yield parts[-1]
    elif kind == "CXXTryStmt":
        yield from (parts[0], *(handler["inner"][-1] for handler in parts[1:]))
