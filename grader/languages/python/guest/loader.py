"""Runs the top level of the student's files, afresh for each case and one statement at a time.

When a file is imported, a statement that fails is skipped, so that a demo at its foot costs no marks. When it runs as a
program, only the import of a module that is not here is skipped.
"""

import ast
import sys
from collections.abc import Callable, Collection, Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from types import CodeType, ModuleType
from typing import Any

from . import notebooks, parsing
from .recorder import Stopped
from .source import PACKAGE, Source
from .syntax import nested

_DRIVER = "_driver"
_IMPORTS = (ast.Import, ast.ImportFrom)

Running = tuple[int, tuple[str, int]]
"""A top-level statement: its number in its file, and its place."""


class Loader:
    """The importer for one case. Use it in a `with` block, which leaves nothing behind."""

    def __init__(self, source: Source, endless: Collection[tuple[str, int]]) -> None:
        """`endless` are the statements that an earlier try never got past."""
        self.source = source
        self.on_statement: Callable[[Running], None] | None = None
        self.before_entry_statement: Callable[[], None] | None = None
        self.edited: dict[str, list[parsing.Compiled]] = {}
        self.skipped: list[tuple[str, int, BaseException]] = []
        """The file, the line and the error of each of the student's statements that failed."""
        self._endless = endless
        self._lost: dict[str, BaseException] = {}
        """For each name that a failed statement would have defined, the reason why it failed."""
        self._is_program = False
        self._may_skip = True
        self._running: Running | None = None
        self._loaded: list[ModuleType] = []
        self._names: list[str] = []

    def __enter__(self) -> "Loader":
        self._shadowed = {name: sys.modules.pop(name) for name in self.source.shadowing}
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path[:] = [finder for finder in sys.meta_path if finder is not self]
        for name in self._names:
            sys.modules.pop(name, None)
        sys.modules.update(self._shadowed)
        for module in self._loaded:
            vars(module).clear()  # Frees the case's memory now, and not at some later collection.

    def statements(self, path: str) -> list[parsing.Compiled]:
        return self.edited.get(path) or self.source.parsed(path).statements

    def own_codes(self) -> list[CodeType]:
        """All of the student's code that has been compiled."""
        return list(nested([each.code for path in self.source.own_parsed() for each in self.statements(path)]))

    def load_driver(self) -> dict[str, Any]:
        """None of its statements may fail."""
        path = self.source.driver
        module = sys.modules[_DRIVER] = module_from_spec(self._spec(_DRIVER, path, package=False))
        self._loaded.append(module)
        for number, statement in enumerate(self.statements(path)):
            self._announce(path, number, statement.node)
            _run(statement, module)
        return vars(module)

    def new_entry_module(self, *, as_program: bool) -> ModuleType:
        """Empty, until it is given to `run_entry`."""
        self._is_program = as_program
        if as_program:
            self._shadowed.setdefault("__main__", sys.modules["__main__"])
        name = "__main__" if as_program else self.source.entry_name
        module = sys.modules[name] = module_from_spec(self._spec(name, self.source.entry, package=False))
        module.__package__ = PACKAGE  # So that `from . import helper` works too.
        if self.source.was_notebook:
            vars(module).update(notebooks.names())
        return module

    def run_entry(self, module: ModuleType) -> None:
        try:
            self.exec_module(module)
        finally:
            self._may_skip = False

    def is_students(self, thing: object) -> bool:
        """Whether it is one of their modules or classes, or an instance of one."""
        kind = thing if isinstance(thing, type) else type(thing)
        module = thing if isinstance(thing, ModuleType) else sys.modules.get(kind.__module__)
        return getattr(module, "__file__", None) in self.source.own

    def root_cause(self, error: BaseException) -> BaseException:
        """A name is often missing only because the statement that defines it failed."""
        name = None
        if isinstance(error, NameError) or (isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)):
            name = error.name
        elif isinstance(error, ImportError):
            name = getattr(error, "name_from", None)
        return (self.why_missing(name) if name else None) or error

    def why_missing(self, name: str) -> BaseException | None:
        # A failed `import *` or a broken cell might have defined anything. Only bad syntax is worth blaming so.
        broken = self._lost.get("*")
        return self._lost.get(name) or (broken if isinstance(broken, SyntaxError) else None)

    # As Python's import system calls them

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        found = self.source.locate(name)
        return self._spec(name, *found) if found else None

    def create_module(self, spec: ModuleSpec) -> None:
        self._names.append(spec.name)

    def get_source(self, name: str) -> str | None:
        return self.source.texts.get(getattr(sys.modules.get(name), "__file__", ""))

    def exec_module(self, module: ModuleType) -> None:
        if not (path := getattr(module, "__file__", None)):
            return
        for error in self.source.parsed(path).broken_cells:
            self._skip(path, error.lineno or 1, error, {"*"})
        self._loaded.append(module)
        outer, may_skip = self._running, self._may_skip
        for number, statement in enumerate(self.statements(path)):
            if (path, number) in self._endless:
                continue
            if self.before_entry_statement and path == self.source.entry:
                self.before_entry_statement()
            if may_skip or path in self.source.course_files:
                self._announce(path, number, statement.node)
            # An import inside a `try` or a function may be waiting for the error, so only a plain one skips any.
            self._may_skip = may_skip and isinstance(statement.node, _IMPORTS)
            try:
                _run(statement, module)
            except BaseException as error:
                if not self._is_to_skip(path, statement.node, error, may_skip):
                    raise
                self._skip(path, statement.node.lineno, self.root_cause(error), parsing.bound_names(statement.node))
            finally:
                self._may_skip = may_skip
        if self.on_statement and outer and outer != self._running:
            self._running = outer
            self.on_statement(outer)

    def _spec(self, name: str, path: str | None, package: bool) -> ModuleSpec:
        spec = ModuleSpec(name, self, origin=path, is_package=package)  # type: ignore[arg-type]
        spec.has_location = path is not None
        spec.cached = path  # Nothing is cached, and working out where it would be is slow.
        return spec

    def _announce(self, path: str, number: int, node: ast.stmt) -> None:
        """Each announcement is a call to the host, so a statement that runs none of the file's code makes none."""
        if not self.on_statement or isinstance(node, _IMPORTS):
            return
        if isinstance(node, ast.FunctionDef) and not (node.decorator_list or node.args.defaults):
            return
        self._running = number, (path, node.lineno)
        self.on_statement(self._running)

    def _is_to_skip(self, path: str, node: ast.stmt, error: BaseException, may_skip: bool) -> bool:
        # What a statement has hoarded would starve the function, so the host starts again without it.
        if isinstance(error, Stopped | MemoryError):
            return False
        if path in self.source.course_files:
            return True
        if self._is_program:
            return may_skip and isinstance(node, _IMPORTS) and isinstance(error, ModuleNotFoundError)
        return may_skip

    def _skip(self, path: str, line: int, error: BaseException, names: set[str]) -> None:
        is_news = not any(error is earlier for earlier in self._lost.values())
        if is_news and path in self.source.own:
            self.skipped.append((path, line, error))
        self._lost.update(dict.fromkeys(names, error))


def _run(statement: parsing.Compiled, module: ModuleType) -> None:
    if awaiting := eval(statement.code, vars(module)):  # A notebook may `await` at its top level.
        sys.modules["asyncio"].run(awaiting)
